find_package(nlohmann_json REQUIRED)

add_library(r2run_qemu STATIC
    floppy_image.cpp inspector.cpp machine.cpp media.cpp process.cpp qmp.cpp run.cpp session.cpp
    stray_text.cpp text_screen.cpp)
target_include_directories(r2run_qemu PRIVATE ${PROJECT_SOURCE_DIR}/runtime) # For core/screen_text.hpp.
target_link_libraries(r2run_qemu PUBLIC r2run_common PRIVATE r2run_net r2run_sim nlohmann_json::nlohmann_json)
# This code waits for QEMU; optimising it would only slow the build.
target_compile_options(r2run_qemu PRIVATE -O1)
