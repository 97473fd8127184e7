# What find_package(r2) reads. See docs/toolchain.md.

if(TARGET r2::runtime)
    return()
endif()

if(NOT CMAKE_CXX_COMPILER MATCHES "/r2-g\\+\\+$" AND NOT CMAKE_C_COMPILER MATCHES "/r2-gcc$")
    set(r2_FOUND FALSE)
    set(r2_NOT_FOUND_MESSAGE "Configure a new build folder with --toolchain SDK/share/r2/toolchain.cmake")
    return()
endif()

set(R2_PYTHON /usr/bin/python3 CACHE FILEPATH "Python for r2_generate_abi, with Jinja2 and PyYAML")
set(R2_GENERATOR_DIR "${R2_SDK_ROOT}/share/r2/python" CACHE INTERNAL "")
include("${CMAKE_CURRENT_LIST_DIR}/r2-generate-abi.cmake")

if(NOT TARGET r2::abi)
    add_library(r2::abi INTERFACE IMPORTED)
    target_compile_features(r2::abi INTERFACE cxx_std_23)
endif()

# The drivers know every header and library already. Editors learn the folders from these flags.
add_library(r2::runtime INTERFACE IMPORTED)
target_link_libraries(r2::runtime INTERFACE r2::abi)
target_compile_options(r2::runtime INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-isystem${R2_SDK_ROOT}/sysroot/include/c++>"
    "$<$<COMPILE_LANGUAGE:CXX>:-isystem${R2_SDK_ROOT}/sysroot/include/c++/x86_64-elf>"
    "-idirafter${R2_SDK_ROOT}/include"
    "SHELL:-iwithprefix include"
    "-idirafter${R2_SDK_ROOT}/sysroot/include")

add_library(r2::net INTERFACE IMPORTED)
target_link_libraries(r2::net INTERFACE r2::runtime)

# Lets the HTTP client follow https:// addresses.
add_library(r2::tls INTERFACE IMPORTED)
target_link_libraries(r2::tls INTERFACE r2::net)
target_link_options(r2::tls INTERFACE LINKER:-u,r2_tls_connect)

add_library(r2::catch2_main STATIC IMPORTED)
set_target_properties(r2::catch2_main PROPERTIES IMPORTED_LOCATION "${R2_SDK_ROOT}/lib/libr2_catch2_main.a")

# r2_add_executable(NAME SOURCE...) builds NAME.elf.
function(r2_add_executable name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE r2::runtime)
endfunction()

# r2_add_floppy(NAME PROGRAM TARGET [ARGUMENTS WORD...] [FOLDER DIR]) declares a target that writes NAME.img:
# the program, the folder's files, and an INIT.RC that starts the program at boot.
function(r2_add_floppy name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM;FOLDER" "ARGUMENTS")
    if(NOT TARGET "${arg_PROGRAM}" OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: r2_add_floppy(NAME PROGRAM TARGET [ARGUMENTS WORD...] [FOLDER DIR])")
    endif()
    set(options --save-floppy "${CMAKE_CURRENT_BINARY_DIR}/${name}.img")
    if(arg_FOLDER)
        cmake_path(ABSOLUTE_PATH arg_FOLDER)
        list(APPEND options --floppy "${arg_FOLDER}")
    endif()
    add_custom_target(${name}
        COMMAND "${R2_SDK_ROOT}/bin/r2run" ${options} $<TARGET_FILE:${arg_PROGRAM}> ${arg_ARGUMENTS}
        BYPRODUCTS ${name}.img
        COMMENT "Writing ${name}.img"
        VERBATIM)
endfunction()
