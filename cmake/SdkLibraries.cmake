# The part of the SDK that is built for r2.

set(CMAKE_INSTALL_MESSAGE NEVER)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
add_custom_target(sdk_libraries)

# The SDK's libr2.a, which r2-g++ always links, is a linker script that names each of these.
function(r2_ship_library name)
    install(FILES $<TARGET_FILE:r2_${name}> DESTINATION lib RENAME libr2_${name}.a)
    add_dependencies(sdk_libraries r2_${name})
    set_property(TARGET sdk_libraries APPEND PROPERTY R2_LINK_FLAGS -lr2_${name})
endfunction()
file(GENERATE OUTPUT libr2.ld CONTENT "GROUP($<JOIN:$<TARGET_PROPERTY:sdk_libraries,R2_LINK_FLAGS>, >)\n")
install(FILES ${PROJECT_BINARY_DIR}/libr2.ld DESTINATION lib RENAME libr2.a)

add_library(r2_catch2_main STATIC EXCLUDE_FROM_ALL toolchain/catch2_main.cpp)
target_compile_options(r2_catch2_main PRIVATE -Os)
install(FILES $<TARGET_FILE:r2_catch2_main> DESTINATION lib)
add_dependencies(sdk_libraries r2_catch2_main)
