# Built by the host's compiler: the stub is a freestanding kernel, not an r2 program.
if(NOT R2_TARGET)
    enable_language(ASM)
    r2_host_program(boot_stub entry.S stub.cpp
        OPTIONS -ffreestanding -fno-pie -fno-exceptions -fno-stack-protector -mno-sse -mno-mmx -mno-red-zone)
    target_link_options(boot_stub PRIVATE
        -nostdlib -static -no-pie -Wl,--build-id=none -T ${CMAKE_CURRENT_SOURCE_DIR}/stub.ld)
endif()
r2_pytest(test_boot_stub DEPENDS boot_stub test_stdlib)
