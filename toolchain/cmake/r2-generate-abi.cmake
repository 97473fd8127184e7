# Needs R2_PYTHON, and R2_GENERATOR_DIR, the folder that holds the package r2gen.

# Runs while configuring, and again when the spec or the generator changes, so that the build which follows
# sees every new file. Only files whose content changed are rewritten.
function(r2_run_generator spec output)
    file(GLOB_RECURSE generator CONFIGURE_DEPENDS "${R2_GENERATOR_DIR}/r2gen/*.py" "${R2_GENERATOR_DIR}/r2gen/*.j2")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${spec}" ${generator})
    execute_process(
        COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${R2_GENERATOR_DIR}"
                "${R2_PYTHON}" -m r2gen generate "${spec}" --out "${output}"
        COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# r2_generate_abi(NAME SPEC) declares the header-only library NAME: the binding of your own spec. It takes the
# place of the SDK's <r2/abi.hpp> in whatever links it.
function(r2_generate_abi name spec)
    cmake_path(ABSOLUTE_PATH spec)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}-generated")
    r2_run_generator("${spec}" "${output}")
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE "${output}/include")
    target_compile_features(${name} INTERFACE cxx_std_23)
endfunction()
