# The one example that runs on the host, as build/host/linux_abi.
if(NOT R2_TARGET)
    r2_generate_abi(linux64_abi linux.yaml)
    r2_host_program(linux_abi main.cpp LIBRARIES linux64_abi)
endif()
