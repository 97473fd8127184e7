# Compiler settings and places that both sides share.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${R2_DEVELOPER})
add_compile_options(-O2 -Wall -Wextra -Wpedantic)

if(NOT R2_TARGET)
    set(R2_BUILD_DIR ${PROJECT_BINARY_DIR})
    find_package(fmt REQUIRED)
endif()
set(R2_SDK_DIR ${R2_BUILD_DIR}/sdk)

if(DEFINED ENV{R2_SYSROOT_CACHE})
    set(R2_CACHE_DIR $ENV{R2_SYSROOT_CACHE} CACHE PATH "Keeps fetched sources and finished sysroots")
else()
    set(R2_CACHE_DIR ${R2_BUILD_DIR}/cache CACHE PATH "Keeps fetched sources and finished sysroots")
endif()

if(R2_TARGET)
    # Programs link against the archives of this build, not the copies that an earlier `make sdk` left.
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    link_directories(${CMAKE_ARCHIVE_OUTPUT_DIRECTORY})
else()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${R2_BUILD_DIR}/host)
    set(R2_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
endif()
