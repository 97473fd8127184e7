# What the SDK holds. The component "toolchain" is enough to build the rest.

set(CMAKE_INSTALL_MESSAGE NEVER)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME toolchain)

function(r2_install_driver driver language standard)
    configure_file(toolchain/bin/r2-gcc.in bin/${driver} @ONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/${driver} TYPE BIN)
endfunction()
r2_install_driver(r2-gcc c -std=gnu17)
r2_install_driver(r2-g++ c++ -std=gnu++23)
install(DIRECTORY ${R2_BUILD_DIR}/sysroot DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY toolchain/libexec/ DESTINATION libexec/r2 USE_SOURCE_PERMISSIONS)
install(DIRECTORY toolchain/lib/ generated/ld/ DESTINATION lib)
install(FILES toolchain/cmake/toolchain.cmake DESTINATION share/r2)

# Copied, because the host's include folder as a whole would bring in glibc.
foreach(headers IN ITEMS fmt nlohmann catch2)
    install(DIRECTORY /usr/include/${headers} TYPE INCLUDE)
endforeach()
install(FILES /usr/include/cxxopts.hpp TYPE INCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
r2_forward_target(examples)
