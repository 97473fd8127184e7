find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_file(CONSOLE_FONT spleen-8x16.psfu.gz PATHS /usr/share/consolefonts REQUIRED)

add_custom_command(OUTPUT font.cpp
    COMMAND ${R2_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/devices/font_source.py ${CONSOLE_FONT} font.cpp
    DEPENDS devices/font_source.py ${CONSOLE_FONT})

add_library(r2run_sim STATIC
    harness.cpp kernel.cpp run.cpp system.cpp calls/calls.cpp
    debug/backtrace.cpp debug/call_record.cpp debug/gdb_link.cpp debug/gdb_stub.cpp debug/injector.cpp
    debug/post_mortem.cpp
    devices/dac.cpp devices/display.cpp devices/input_devices.cpp devices/io_ports.cpp devices/midi.cpp
    devices/pcm_stream.cpp devices/picture.cpp devices/presenter.cpp devices/serial_port.cpp
    devices/text_screen.cpp ${CMAKE_CURRENT_BINARY_DIR}/font.cpp
    fs/fat_driver.cpp fs/fat_volume.cpp fs/file_system.cpp fs/mount_table.cpp fs/path.cpp
    fs/read_only_volume.cpp fs/short_name.cpp
    machine/address_space.cpp machine/caller_memory.cpp machine/cpu.cpp machine/loader.cpp
    machine/scheduler.cpp machine/ticker.cpp machine/user_heap.cpp
    net/card.cpp net/frame.cpp net/packet_builder.cpp net/router.cpp net/tunnel.cpp)
target_include_directories(r2run_sim PUBLIC ${PROJECT_SOURCE_DIR}/generated/kernel)
target_link_libraries(r2run_sim PUBLIC r2run_common PRIVATE r2run_net PNG::PNG ZLIB::ZLIB ${DW_LIBRARY})
# The files are small and their headers are not.
set_target_properties(r2run_sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
