# Regenerates generated/ while configuring, so that the build which follows sees every new file.

file(GLOB_RECURSE generator_files CONFIGURE_DEPENDS gen/r2gen/*.py gen/r2gen/*.j2 gen/r2gen/*.jinja)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS abi/syscalls.yaml ${generator_files})

if(EXISTS ${PROJECT_SOURCE_DIR}/generated)
    execute_process(
        COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=gen ${R2_PYTHON} -m r2gen generate abi/syscalls.yaml --out generated
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND_ERROR_IS_FATAL ANY)
endif()
