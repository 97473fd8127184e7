# For a project that takes this repository through FetchContent. Included before project(), it builds the SDK
# and selects its toolchain. See docs/toolchain.md.

block(PROPAGATE CMAKE_TOOLCHAIN_FILE)
    cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH source)
    set(build "${CMAKE_BINARY_DIR}/r2-sdk")
    execute_process(COMMAND "${source}/toolchain/install-packages" build COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND "${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G Ninja COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${build}" --target sdk COMMAND_ERROR_IS_FATAL ANY)
    set(CMAKE_TOOLCHAIN_FILE "${build}/sdk/share/r2/toolchain.cmake")
endblock()
