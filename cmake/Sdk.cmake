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
install(TARGETS r2run)
install(PROGRAMS toolchain/bin/r2gen TYPE BIN)
install(DIRECTORY gen/r2gen DESTINATION share/r2/python PATTERN __pycache__ EXCLUDE)
install(DIRECTORY generated/include/ runtime/include/ net/include/ TYPE INCLUDE)
install(DIRECTORY abi starter DESTINATION share/r2)
install(FILES ${R2_BUILD_DIR}/examples/abicheck.elf DESTINATION share/r2)
install(SCRIPT ${R2_NESTED_DIR}/cmake_install.cmake)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(r2-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES toolchain/cmake/r2-config.cmake toolchain/cmake/r2-generate-abi.cmake
              ${PROJECT_BINARY_DIR}/r2-config-version.cmake
        DESTINATION lib/cmake/r2)

install(FILES LICENSE DESTINATION share/doc/r2)
install(DIRECTORY docs DESTINATION share/doc/r2)
install(DIRECTORY generated/docs DESTINATION share/doc/r2/generated)
foreach(package IN ITEMS libfmt-dev nlohmann-json3-dev libcxxopts-dev catch2 fonts-spleen ca-certificates)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/r2/licences RENAME ${package}.txt)
endforeach()
install(FILES ${R2_CACHE_DIR}/sources/mbedtls/LICENSE DESTINATION share/doc/r2/licences RENAME mbedtls.txt)
# Its notice heads the file.
install(FILES ${R2_CACHE_DIR}/sources/h2o/deps/picohttpparser/picohttpparser.h DESTINATION share/doc/r2/licences)

r2_forward_target(examples)
r2_forward_target(sdk_libraries)
add_custom_target(sdk ALL
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${R2_SDK_DIR}/include/r2 ${R2_SDK_DIR}/share/r2/python ${R2_SDK_DIR}/share/doc
    COMMAND ${CMAKE_COMMAND} --install . --prefix ${R2_SDK_DIR} --component libraries
    COMMENT "Installing the SDK in ${R2_SDK_DIR}"
    USES_TERMINAL VERBATIM)
add_dependencies(sdk sdk_libraries r2run abicheck)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME r2-sdk-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_DIRECTORY ${R2_BUILD_DIR}/package)
include(CPack)

# From a copy, because setuptools writes its own build folder beside pyproject.toml.
set(wheel_source ${R2_BUILD_DIR}/wheel-source)
add_custom_target(packages
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${CPACK_PACKAGE_DIRECTORY} ${wheel_source}
    COMMAND ${CMAKE_CPACK_COMMAND}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/gen ${wheel_source}/gen
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/pyproject.toml ${PROJECT_SOURCE_DIR}/LICENSE ${wheel_source}
    COMMAND ${R2_PYTHON} -m pip wheel --quiet --no-index --no-deps --no-build-isolation
            --wheel-dir ${CPACK_PACKAGE_DIRECTORY} ${wheel_source}
    COMMENT "Packing the SDK and r2gen's wheel in ${CPACK_PACKAGE_DIRECTORY}"
    USES_TERMINAL VERBATIM)
add_dependencies(packages sdk)
