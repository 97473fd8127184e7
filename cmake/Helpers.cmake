# The one-line helpers that CONTRIBUTING.md lists. Each is called on both sides and acts where it belongs.

# Adds the named folders or, with no names, every subfolder, if they have a CMakeLists.txt.
function(r2_add_subdirectories)
    set(folders ${ARGN})
    if(NOT folders)
        set(folders *)
    endif()
    foreach(folder IN LISTS folders)
        file(GLOB lists CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
        foreach(list IN LISTS lists)
            cmake_path(GET list PARENT_PATH directory)
            add_subdirectory("${directory}")
        endforeach()
    endforeach()
endfunction()

# Declares the library r2_NAME, alias r2::NAME. On the host it holds only its portable sources, and has a twin
# under sanitizers for the tests. LIBRARIES are other such libraries, as r2_NAME.
function(r2_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE;LIBRARIES")
    add_library(r2_${name} STATIC EXCLUDE_FROM_ALL)
    add_library(r2::${name} ALIAS r2_${name})
    target_include_directories(r2_${name} PUBLIC ${arg_INCLUDE})
    target_link_libraries(r2_${name} PUBLIC r2_abi ${arg_LIBRARIES})
    if(R2_TARGET)
        r2_ship_library(${name})
        return()
    endif()

    target_link_libraries(r2_${name} PUBLIC fmt::fmt)
    set(twin r2_${name}_checked)
    list(TRANSFORM arg_LIBRARIES APPEND _checked)
    add_library(${twin} STATIC EXCLUDE_FROM_ALL)
    target_include_directories(${twin} PUBLIC $<TARGET_PROPERTY:r2_${name},INTERFACE_INCLUDE_DIRECTORIES>
                                       PRIVATE $<TARGET_PROPERTY:r2_${name},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${twin} PUBLIC $<TARGET_PROPERTY:r2_${name},INTERFACE_COMPILE_DEFINITIONS>
                                       PRIVATE $<TARGET_PROPERTY:r2_${name},COMPILE_DEFINITIONS>)
    target_compile_options(${twin} PUBLIC -O0 -g1 -D_GLIBCXX_ASSERTIONS ${R2_SANITIZERS})
    target_link_options(${twin} PUBLIC ${R2_SANITIZERS})
    target_link_libraries(${twin} PUBLIC r2_abi fmt::fmt ${arg_LIBRARIES})
endfunction()

# r2_sources(LIBRARY [SOURCE...] [PORTABLE SOURCE...] [OPTIONS FLAG...])
function(r2_sources library)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PORTABLE;OPTIONS")
    set(sources ${arg_PORTABLE})
    if(R2_TARGET)
        list(APPEND sources ${arg_UNPARSED_ARGUMENTS})
    else()
        target_sources(${library}_checked PRIVATE ${sources})
    endif()
    target_sources(${library} PRIVATE ${sources})
    if(sources AND arg_OPTIONS)
        set_property(SOURCE ${sources} TARGET_DIRECTORY ${library} APPEND PROPERTY COMPILE_OPTIONS ${arg_OPTIONS})
    endif()
endfunction()

# r2_program(NAME SOURCE... [LIBRARIES ...] [OPTIONS FLAG...]) builds build/programs/NAME.elf.
function(r2_program name)
    if(NOT R2_TARGET)
        r2_forward_target(${name})
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;OPTIONS")
    add_executable(${name} EXCLUDE_FROM_ALL ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} r2_runtime)
    target_compile_options(${name} PRIVATE ${arg_OPTIONS})
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${R2_BUILD_DIR}/programs
        LINK_DEPENDS "${R2_SDK_DIR}/lib/r2.ld;${R2_SDK_DIR}/lib/regions.ld")
endfunction()

# As r2_program, but builds build/examples/NAME.elf.
function(r2_example name)
    r2_program(${name} ${ARGN})
    if(R2_TARGET)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${R2_BUILD_DIR}/examples)
        add_dependencies(examples ${name})
    endif()
endfunction()

# As r2_program, but builds build/host/NAME for the host.
function(r2_host_program name)
    if(R2_TARGET)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;OPTIONS")
    add_executable(${name} EXCLUDE_FROM_ALL ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    target_compile_options(${name} PRIVATE ${arg_OPTIONS})
endfunction()

# Fetches one of the distribution's source packages, once, and sets VARIABLE to its folder.
function(r2_debian_source package variable)
    set(folder ${R2_CACHE_DIR}/sources/${package})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/toolchain/sysroot/fetch-source ${package} ${folder}
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${folder} PARENT_SCOPE)
endfunction()
