# This tree is configured twice: for the host, and, by a nested build, for r2 (where R2_TARGET is set).
cmake_minimum_required(VERSION 3.25)
project(r2 VERSION 0.1.0 DESCRIPTION "C++ SDK for rou2exOS" LANGUAGES NONE)

add_library(r2_abi INTERFACE)
add_library(r2::abi ALIAS r2_abi)
target_include_directories(r2_abi INTERFACE generated/include)
target_compile_features(r2_abi INTERFACE cxx_std_23)

# The distribution's own, which has Jinja2 and PyYAML, whatever comes first on PATH.
set(R2_PYTHON /usr/bin/python3 CACHE FILEPATH "Python for the generator and the tests")
set(R2_GENERATOR_DIR ${PROJECT_SOURCE_DIR}/gen CACHE INTERNAL "")
include(toolchain/cmake/r2-generate-abi.cmake)

# Inside another project, offer the committed binding and the generator, and build nothing.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(R2_DEVELOPER "Add the tests and benchmarks, and treat warnings as errors" OFF)

enable_language(C CXX)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Settings)
include(Helpers)
if(R2_TARGET)
    include(SdkLibraries)
else()
    r2_run_generator(${PROJECT_SOURCE_DIR}/abi/syscalls.yaml ${PROJECT_SOURCE_DIR}/generated)
    include(NestedBuild)
    add_subdirectory(runner)
    include(Sdk)
endif()
r2_add_subdirectories(runtime net examples)

if(R2_DEVELOPER)
    enable_testing()
    include(Testing)
    r2_add_subdirectories(tests bench)
endif()
