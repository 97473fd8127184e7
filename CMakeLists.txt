# This tree is configured twice: for the host, and, by a nested build, for r2 (where R2_TARGET is set).
cmake_minimum_required(VERSION 3.25)
project(r2 VERSION 0.1.0 DESCRIPTION "C++ SDK for rou2exOS" LANGUAGES NONE)

add_library(r2_abi INTERFACE)
add_library(r2::abi ALIAS r2_abi)
target_include_directories(r2_abi INTERFACE generated/include)
target_compile_features(r2_abi INTERFACE cxx_std_23)

# Inside another project, offer the committed binding and build nothing.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(R2_DEVELOPER "Add the tests and benchmarks, and treat warnings as errors" OFF)

enable_language(C CXX)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Settings)
include(Helpers)
if(NOT R2_TARGET)
    include(Generate)
    include(NestedBuild)
    include(Sdk)
    r2_add_subdirectories(runner)
endif()
r2_add_subdirectories(runtime net examples)

if(R2_DEVELOPER)
    enable_testing()
    include(Testing)
    r2_add_subdirectories(tests bench)
endif()
