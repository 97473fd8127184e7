# libFuzzer targets. They need Clang, so they are built beside the GCC build, by commands of their own.
include_guard(GLOBAL)

# r2_fuzzer(NAME TARGET_SOURCE [SOURCES FILE...] [INCLUDE DIR...] [LINK FLAG...] [SEEDS DIR] [DICTIONARY FILE]
#           [RUNS COUNT])
#
# Builds build/host/NAME under ASan and UBSan. SOURCES are the code under test, relative to the top of the tree.
# The test NAME tries RUNS seeded inputs. For a long run: build/host/NAME -max_total_time=600 CORPUS_DIR.
function(r2_fuzzer name target_source)
    if(R2_TARGET)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "SEEDS;DICTIONARY;RUNS" "SOURCES;INCLUDE;LINK")
    find_program(R2_CLANG clang++-19 REQUIRED)
    set(includes ${arg_INCLUDE} net net/include runtime/include generated/include)
    list(TRANSFORM includes PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]")
    set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    cmake_path(ABSOLUTE_PATH target_source)

    set(objects)
    foreach(source IN LISTS target_source arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
        string(MAKE_C_IDENTIFIER ${name}/${relative} object)
        add_custom_command(
            OUTPUT ${object}.o
            COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${R2_CLANG} -std=c++23 -O1 -gline-tables-only ${sanitizers}
                    -D_GLIBCXX_ASSERTIONS "-I$<JOIN:${includes},;-I>" -MD -MF ${object}.d -c ${source} -o ${object}.o
            DEPENDS ${source}
            DEPFILE ${object}.d
            COMMENT "Building ${relative} for ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND objects ${object}.o)
    endforeach()

    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
    add_custom_command(
        OUTPUT ${program}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
        COMMAND ${R2_CLANG} ${sanitizers} ${objects} ${arg_LINK} -o ${program}
        DEPENDS ${objects}
        VERBATIM)
    add_custom_target(${name} DEPENDS ${program})
    add_dependencies(tests ${name})

    # Never built: it gives the linter a command line for the target's source.
    add_library(${name}_lint OBJECT EXCLUDE_FROM_ALL ${target_source})
    target_include_directories(${name}_lint PRIVATE ${includes})

    if(NOT arg_RUNS)
        set(arg_RUNS 20000)
    endif()
    set(options -seed=1 -len_control=0 -runs=${arg_RUNS})
    if(arg_DICTIONARY)
        cmake_path(ABSOLUTE_PATH arg_DICTIONARY)
        list(APPEND options -dict=${arg_DICTIONARY})
    endif()
    if(arg_SEEDS)
        # Named one by one, because libFuzzer would add its finds to a folder.
        file(GLOB seeds CONFIGURE_DEPENDS ${arg_SEEDS}/*)
        list(JOIN seeds , seeds)
        list(APPEND options -seed_inputs=${seeds})
    endif()
    add_test(NAME ${name} COMMAND ${program} ${options})
    set_tests_properties(${name} PROPERTIES LABELS fuzz TIMEOUT 600)
endfunction()
