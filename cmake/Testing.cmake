# Helpers for tests and benchmarks, listed in CONTRIBUTING.md. Each declares a build target NAME.

add_library(r2_test_main INTERFACE)
target_link_libraries(r2_test_main INTERFACE r2_catch2_main)
target_compile_definitions(r2_test_main INTERFACE CATCH_CONFIG_FAST_COMPILE)
target_include_directories(r2_test_main INTERFACE tests/support)
if(R2_TARGET)
    target_compile_options(r2_test_main INTERFACE -Os)
    add_custom_target(test_programs)
else()
    add_library(r2_catch2_main STATIC EXCLUDE_FROM_ALL toolchain/catch2_main.cpp)
    target_compile_options(r2_catch2_main PRIVATE -O0 ${R2_SANITIZERS})
    r2_forward_target(test_programs)
    add_custom_target(tests)
    add_dependencies(tests test_programs r2run)
    add_custom_target(benchmarks)
endif()

set(R2_SCRIPT_ENVIRONMENT
    R2_BUILD_DIR=${R2_BUILD_DIR}
    R2_SYSROOT_CACHE=${R2_CACHE_DIR}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/gen:${PROJECT_SOURCE_DIR}/tests/support:${PROJECT_SOURCE_DIR}/bench)

# r2_host_test(NAME SOURCE... [LIBRARIES ...] [OPTIONS FLAG...]): Catch2 on the host, under sanitizers.
function(r2_host_test name)
    if(R2_TARGET)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;OPTIONS")
    set(libraries r2_test_main)
    foreach(library IN LISTS arg_LIBRARIES ITEMS r2_runtime)
        string(REPLACE "r2::" r2_ library ${library})
        if(TARGET ${library}_checked)
            string(APPEND library _checked)
        endif()
        list(APPEND libraries ${library})
    endforeach()
    r2_host_program(${name} ${arg_UNPARSED_ARGUMENTS} LIBRARIES ${libraries} OPTIONS -O0 ${arg_OPTIONS})
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS host TIMEOUT 600)
endfunction()

# r2_target_test(NAME SOURCE... [LIBRARIES ...] [OPTIONS FLAG...] [ON abi1 abi2 abi3 kernel] [FLOPPY DIR]
#                [RUN_OPTIONS ...]): Catch2 on r2, as the tests NAME.abi1 to NAME.kernel.
function(r2_target_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FLOPPY" "LIBRARIES;OPTIONS;ON;RUN_OPTIONS")
    r2_program(${name} ${arg_UNPARSED_ARGUMENTS} LIBRARIES r2_test_main ${arg_LIBRARIES} OPTIONS ${arg_OPTIONS})
    if(R2_TARGET)
        add_dependencies(test_programs ${name})
        return()
    endif()
    if(NOT arg_ON)
        set(arg_ON abi1 abi2 abi3 kernel)
    endif()
    if(arg_FLOPPY)
        cmake_path(ABSOLUTE_PATH arg_FLOPPY)
        list(PREPEND arg_RUN_OPTIONS --floppy-from ${arg_FLOPPY})
    endif()
    foreach(machine IN LISTS arg_ON)
        add_test(NAME ${name}.${machine}
                 COMMAND ${R2_PYTHON} ${PROJECT_SOURCE_DIR}/tests/support/run_on.py ${machine} ${arg_RUN_OPTIONS}
                         ${R2_BUILD_DIR}/programs/${name}.elf)
        set_tests_properties(${name}.${machine} PROPERTIES
            LABELS ${machine} TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT "${R2_SCRIPT_ENVIRONMENT}")
    endforeach()
    add_dependencies(${name} r2run)
endfunction()

# Declares NAME, which builds what a script needs, as a part of the target GROUP.
function(r2_script_target name group)
    add_custom_target(${name})
    add_dependencies(${group} ${name})
    foreach(dependency IN LISTS ARGN)
        add_dependencies(${name} ${dependency})
    endforeach()
endfunction()

# r2_pytest(NAME [FILE...] [DEPENDS TARGET...]): pytest on the files, or on the whole folder.
function(r2_pytest name)
    if(R2_TARGET)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS")
    r2_script_target(${name} tests ${arg_DEPENDS})
    if(NOT arg_UNPARSED_ARGUMENTS)
        set(arg_UNPARSED_ARGUMENTS .)
    endif()
    add_test(NAME ${name}
             COMMAND ${R2_PYTHON} -m pytest -q -rs -p no:cacheprovider ${arg_UNPARSED_ARGUMENTS}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS pytest TIMEOUT 2400 ENVIRONMENT "${R2_SCRIPT_ENVIRONMENT}")
endfunction()

# r2_benchmark(NAME [DEPENDS TARGET...]): the folder's bench.py, which prints rows (see bench/rows.py).
function(r2_benchmark name)
    if(R2_TARGET)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS")
    r2_script_target(${name} benchmarks ${arg_DEPENDS})
endfunction()
