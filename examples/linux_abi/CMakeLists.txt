# The one example that runs on the host, as build/host/linux_abi.
if(R2_TARGET)
    return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS linux.yaml)
execute_process(
    COMMAND ${R2_PYTHON} -m r2gen generate ${CMAKE_CURRENT_SOURCE_DIR}/linux.yaml --out ${CMAKE_CURRENT_BINARY_DIR}/out
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/gen
    OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
add_library(linux64_abi INTERFACE)
target_include_directories(linux64_abi INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/out/include)
target_compile_features(linux64_abi INTERFACE cxx_std_23)

r2_host_program(linux_abi main.cpp LIBRARIES linux64_abi)
