add_library(r2run_common STATIC
    elf_image.cpp host_folder.cpp input_script.cpp keyboard.cpp options.cpp posix.cpp
    standard_streams.cpp stop_signals.cpp)
# The runtime's headers are here for <r2/detail/harness_protocol.hpp> alone.
target_include_directories(r2run_common PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(r2run_common PUBLIC r2::abi fmt::fmt)

r2_add_subdirectories()

add_executable(r2run main.cpp)
target_link_libraries(r2run PRIVATE r2run_qemu r2run_sim)
target_compile_definitions(r2run PRIVATE R2_VERSION="${PROJECT_VERSION}")
