# Builds the toolchain, and drives the build for r2 from the host's.

set(R2_NESTED_DIR ${R2_BUILD_DIR}/r2)

file(GLOB_RECURSE recipe CONFIGURE_DEPENDS toolchain/sysroot/*)
add_custom_command(
    OUTPUT sysroot.stamp
    COMMAND ${PROJECT_SOURCE_DIR}/toolchain/sysroot/build-sysroot ${R2_CACHE_DIR} ${R2_BUILD_DIR}/sysroot
    COMMAND ${CMAKE_COMMAND} -E touch sysroot.stamp
    DEPENDS ${recipe}
    COMMENT "Building the standard libraries for r2 (about two minutes, once)"
    USES_TERMINAL VERBATIM)

file(GLOB_RECURSE toolchain_files CONFIGURE_DEPENDS toolchain/bin/* toolchain/lib*/* toolchain/cmake/* generated/ld/*)
add_custom_command(
    OUTPUT toolchain.stamp
    COMMAND ${CMAKE_COMMAND} --install . --prefix ${R2_SDK_DIR} --component toolchain
    COMMAND ${CMAKE_COMMAND} -E touch toolchain.stamp
    DEPENDS sysroot.stamp ${toolchain_files} cmake/Sdk.cmake
    COMMENT "Installing the toolchain"
    VERBATIM)

set(nested_options
    -G Ninja --toolchain ${R2_SDK_DIR}/share/r2/toolchain.cmake --log-level WARNING
    -DR2_TARGET=ON -DR2_BUILD_DIR=${R2_BUILD_DIR} -DR2_CACHE_DIR=${R2_CACHE_DIR} -DR2_DEVELOPER=${R2_DEVELOPER}
    -DCMAKE_BUILD_TYPE=None -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)
add_custom_command(
    OUTPUT nested.stamp
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${R2_NESTED_DIR} ${nested_options}
    COMMAND ${CMAKE_COMMAND} -E touch nested.stamp
    DEPENDS toolchain.stamp
    COMMENT "Configuring the build for r2"
    VERBATIM)
add_custom_target(toolchain DEPENDS nested.stamp)

# Makes a target of the nested build one of this build too. Sharing the terminal, they run one at a time.
function(r2_forward_target name)
    add_custom_target(${name} COMMAND ${CMAKE_COMMAND} --build ${R2_NESTED_DIR} --target ${name}
                      USES_TERMINAL VERBATIM)
    add_dependencies(${name} toolchain)
endfunction()
