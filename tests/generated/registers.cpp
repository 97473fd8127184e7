// What each wrapper puts into the registers. The expected values are the kernel's, not taken from the spec.

#include "newest_kernel.hpp"

#include <csetjmp>
#include <cstring>
#include <vector>

namespace sys = r2::abi;

namespace {

/// Stands for the address of an object inside the wrapper.
constexpr std::uint64_t local = 0xadd7e55;

std::uint64_t at(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

template <class Call>
Trap trap_of(Call call) {
    const ScriptedKernel kernel(0);
    call();
    return kernel.last();
}

void expect(Trap actual, const Trap& expected) {
    constexpr std::uint64_t lowest_stack_address = 0x10000;
    if (expected.rdi == local && actual.rdi > lowest_stack_address)
        actual.rdi = local;
    if (expected.rsi == local && actual.rsi > lowest_stack_address)
        actual.rsi = local;
    CHECK(actual == expected);
}

} // namespace

#define EXPECT_TRAP(call, ...) expect(trap_of([&] { static_cast<void>(sys::call); }), {__VA_ARGS__})

TEST_CASE_METHOD(NewestKernel, "exit has its code in RSI") {
    static sigjmp_buf escape;
    const ScriptedKernel kernel([](const Trap&) -> std::uint64_t { siglongjmp(escape, 1); });
    if (sigsetjmp(escape, 1) == 0)
        sys::exit(9);
    expect(kernel.last(), {0x00, 0, 9});
}

TEST_CASE_METHOD(NewestKernel, "system, input and heap calls") {
    const sys::SysInfo info{};
    std::array<std::uint8_t, 16> keys{};
    std::array<sys::MousePacket, 5> packets{};
    std::array<char, 128> line{};
    EXPECT_TRAP(sysinfo_read(), 0x01, 1, local);
    EXPECT_TRAP(sysinfo_set_ip(info), 0x01, 2, at(&info));
    EXPECT_TRAP(sysinfo_set_user(info), 0x01, 3, at(&info));
    EXPECT_TRAP(rtc_read(), 0x02, 1, local);
    EXPECT_TRAP(unsafe_keyboard_subscribe(keys[3]), 0x03, 1, at(&keys[3]));
    EXPECT_TRAP(keyboard_unsubscribe(keys[3]), 0x03, 2, at(&keys[3]));
    EXPECT_TRAP(keyboard_read(keys), 0x03, 3, at(&keys));
    EXPECT_TRAP(mouse_subscribe(), 0x03, 4);
    EXPECT_TRAP(mouse_read(packets), 0x03, 5, at(&packets));
    EXPECT_TRAP(mouse_unsubscribe(), 0x03, 6);
    EXPECT_TRAP(ticks(), 0x04);
    EXPECT_TRAP(sleep(250), 0x05, 250);
    EXPECT_TRAP(malloc(100), 0x0a, 100);
    EXPECT_TRAP(unsafe_realloc(&info, 200), 0x0b, at(&info), 200);
    EXPECT_TRAP(unsafe_free(&info), 0x0f, at(&info));
    EXPECT_TRAP(kill(300), 0x3b, 300);
    EXPECT_TRAP(mem_info(), 0x3c, local, 0);
    EXPECT_TRAP(mem_info2(), 0x3c, local, 2);
    EXPECT_TRAP(power_restart(), 0x3e, 1);
    EXPECT_TRAP(power_off(), 0x3e, 2);
    EXPECT_TRAP(command_line(300, line), 0x41, 300, at(&line));
    EXPECT_TRAP(desktop_relaunch_request(7), 0x42, 0, 7);
    EXPECT_TRAP(desktop_relaunch_poll(), 0x42, 1);
    EXPECT_TRAP(desktop_relaunch_register(), 0x42, 2);
    EXPECT_TRAP(heap_contains(&info, 5), 0x43, at(&info), 5);
}

TEST_CASE_METHOD(NewestKernel, "console, video and audio calls") {
    const char* text = "SONG.MID";
    std::vector<std::uint8_t> bytes(64000);
    std::vector<std::uint32_t> pixels(64000);
    const std::array<std::uint8_t, 768> palette{};
    sys::FbCaptureInfo capture{};
    EXPECT_TRAP(print(text), 0x10, at(text), 8);
    EXPECT_TRAP(clear_screen(), 0x11);
    EXPECT_TRAP(write_pixel(3, 5, 0xff8040), 0x12, 0x00030005, 0xff8040);
    EXPECT_TRAP(write_vga(bytes), 0x13, at(bytes.data()), 0);
    EXPECT_TRAP(map_vram(), 0x14, 0, local);
    EXPECT_TRAP(set_video_mode(sys::VideoMode::indexed_320x200), 0x15, 0x13);
    EXPECT_TRAP(fb_info(), 0x16, local);
    EXPECT_TRAP(blit_full(pixels), 0x17, at(pixels.data()), 0);
    EXPECT_TRAP(blit_scaled(pixels, 320, 200), 0x17, at(pixels.data()), 0x014000c8);
    EXPECT_TRAP(kernel_font(bytes), 0x18, at(bytes.data()), 64000);
    EXPECT_TRAP(blit_indexed_available(), 0x19, 0, 0);
    EXPECT_TRAP(blit_indexed_has_transactions(), 0x19, 0, 4);
    EXPECT_TRAP(blit_indexed(bytes, palette, 320, 200, 0, 200), 0x19, local, 0);
    EXPECT_TRAP(blit_indexed_clear(bytes, palette, 320, 200, 0, 200), 0x19, local, 1);
    EXPECT_TRAP(blit_indexed_begin(), 0x19, 0, 2);
    EXPECT_TRAP(blit_indexed_publish(bytes, palette, 320, 200, 0, 200), 0x19, local, 3);
    EXPECT_TRAP(blit_indexed_end(), 0x19, 0, 3);
    EXPECT_TRAP(play_freq(440, 100), 0x1a, 440, 100);
    EXPECT_TRAP(unsafe_play_midi(text), 0x1b, 1, at(text));
    EXPECT_TRAP(capture_fb(pixels), 0x1c, at(pixels.data()));
    EXPECT_TRAP(capture_rgb24(bytes, 4, 3), 0x1d, at(bytes.data()), 0x00040003);
    EXPECT_TRAP(capture_rgb24_if_changed(bytes, 4, 3, capture), 0x1d, at(bytes.data()), 0x8000000000040003,
                at(&capture));
    EXPECT_TRAP(stop_speaker(), 0x1f);
    EXPECT_TRAP(audio_open(sys::SampleRate::hz_44100), 0x3f, 1, 44100);
    EXPECT_TRAP(audio_write(std::as_bytes(std::span(bytes))), 0x3f, 2, local);
    EXPECT_TRAP(audio_queued(), 0x3f, 3);
    EXPECT_TRAP(audio_close(), 0x3f, 4);
    EXPECT_TRAP(audio_pause(), 0x3f, 5);
    EXPECT_TRAP(audio_resume(), 0x3f, 6);
}

TEST_CASE_METHOD(NewestKernel, "file and program calls") {
    const char* old_name = "OLD.TXT";
    const char* new_name = "NEW.TXT";
    std::array<std::byte, 512> sector{};
    std::array<sys::FatEntry, 32> fat_entries{};
    std::array<sys::MountInfo, 8> mounts{};
    std::array<sys::VfsDirEntry, 64> entries{};
    char* program = std::strcpy(reinterpret_cast<char*>(ScriptedKernel::frame().data()), "GAME easy");
    EXPECT_TRAP(unsafe_read_file(old_name, sector), 0x20, at(old_name), at(&sector));
    EXPECT_TRAP(write_file(old_name, sector), 0x21, at(old_name), at(&sector));
    EXPECT_TRAP(rename(old_name, new_name), 0x22, at(old_name), at(new_name));
    EXPECT_TRAP(delete_file(old_name), 0x23, at(old_name), 0);
    EXPECT_TRAP(delete_dir(old_name), 0x23, at(old_name), 1);
    EXPECT_TRAP(mkdir(old_name, new_name), 0x27, at(old_name), at(new_name));
    EXPECT_TRAP(list_dir_cluster(7, fat_entries), 0x28, 7, at(&fat_entries));
    EXPECT_TRAP(unsafe_run_elf(program), 0x2a, 0x600000, 0);
    EXPECT_TRAP(unsafe_run_elf(program, program + 5), 0x2a, 0x600000, 0x600005);
    EXPECT_TRAP(fsck(), 0x2b, 0, local);
    EXPECT_TRAP(list_mounts(mounts), 0x2c, 0, at(&mounts));
    EXPECT_TRAP(list_dir(old_name, entries), 0x2d, at(old_name), at(&entries));
    EXPECT_TRAP(chdir(old_name), 0x2e, at(old_name));
    EXPECT_TRAP(read_file_at(old_name, sector, 0), 0x39, at(old_name), local);
    EXPECT_TRAP(write_file_at(old_name, sector, 0), 0x3a, at(old_name), local);
    EXPECT_TRAP(fs_stat(old_name), 0x40, at(old_name), local);
}

TEST_CASE_METHOD(NewestKernel, "port, serial and network calls") {
    const auto frame = ScriptedKernel::frame().first(2048);
    std::ranges::fill(frame, std::byte{0});
    frame[3] = std::byte{20};
    frame[12] = std::byte{0x08};
    const sys::NetConfig config{};
    const sys::TunnelConfig tunnel{};
    sys::TunnelProbe probe{};
    EXPECT_TRAP(port_write(0x3c8, 1), 0x30, local, local);
    EXPECT_TRAP(port_read(0x3c8), 0x31, local, local);
    EXPECT_TRAP(serial_init(), 0x32, 1);
    EXPECT_TRAP(serial_read(), 0x32, 2, local);
    EXPECT_TRAP(serial_write('a'), 0x32, 3, local);
    EXPECT_TRAP(unsafe_new_packet_ipv4(frame), 0x33, 1, 0x600000);
    EXPECT_TRAP(unsafe_new_packet_icmp(frame), 0x33, 2, 0x600000);
    EXPECT_TRAP(unsafe_new_packet_tcp(frame), 0x33, 3, 0x600000);
    EXPECT_TRAP(send_slip(frame), 0x34, 1, 0x600000);
    EXPECT_TRAP(send_ethernet(frame), 0x34, 4, 0x600000);
    EXPECT_TRAP(receive_poll(frame), 0x35, 0, 0x600000);
    EXPECT_TRAP(receive_wait(frame), 0x35, 1, 0x600000);
    EXPECT_TRAP(unsafe_send_message(4, frame), 0x36, 4, 0x600000);
    EXPECT_TRAP(net_register(), 0x37, 0);
    EXPECT_TRAP(net_bind_port(8080), 0x37, 8080, 0);
    EXPECT_TRAP(net_unbind_port(8080), 0x37, 8080, 1);
    EXPECT_TRAP(net_status(), 0x38, local);
    EXPECT_TRAP(net_config_read(), 0x3d, 1, local);
    EXPECT_TRAP(net_config_set(config), 0x3d, 2, at(&config));
    EXPECT_TRAP(tunnel_query(), 0x44, 0);
    EXPECT_TRAP(tunnel_attach(tunnel), 0x44, 1, at(&tunnel));
    EXPECT_TRAP(tunnel_detach(), 0x44, 2);
    EXPECT_TRAP(tunnel_inject(frame.first(60)), 0x44, 3, 0x600000, 60);
    EXPECT_TRAP(tunnel_claim_probe(probe), 0x44, 4, at(&probe));
    EXPECT_TRAP(tunnel_release_probe(), 0x44, 5);
    EXPECT_TRAP(net_stats(), 0x45, local);
    EXPECT_TRAP(net_ports(), 0x46, local);
}

TEST_CASE_METHOD(NewestKernel, "what goes by address holds the right bytes") {
    std::array<std::uint64_t, 4> seen{};
    const auto copy_from = [&seen](std::uint64_t Trap::* pointer, std::size_t size) {
        return [&seen, pointer, size](const Trap& trap) {
            seen = {};
            std::memcpy(seen.data(), pointer_in<void>(trap.*pointer), size);
            return std::uint64_t{0};
        };
    };
    const std::array<std::uint8_t, 768> bytes{};
    const auto raw_bytes = std::as_bytes(std::span(bytes));

    SECTION("port") {
        const ScriptedKernel kernel(copy_from(&Trap::rdi, 2));
        sys::port_write(0x3c8, 7);
        CHECK(seen[0] == 0x3c8);
    }
    SECTION("file range") {
        const ScriptedKernel kernel(copy_from(&Trap::rsi, 24));
        CHECK(sys::write_file_at("A", raw_bytes, 1000));
        CHECK(seen == std::array<std::uint64_t, 4>{at(&bytes), 1000, 768});
    }
    SECTION("audio") {
        const ScriptedKernel kernel(copy_from(&Trap::rsi, 16));
        CHECK(sys::audio_write(raw_bytes));
        CHECK(seen == std::array<std::uint64_t, 4>{at(&bytes), 768});
    }
    SECTION("indexed frame") {
        const ScriptedKernel kernel(copy_from(&Trap::rdi, 32));
        CHECK(sys::blit_indexed(std::span(bytes).subspan(8), bytes, 5, 4, 1, 2));
        CHECK(seen == std::array<std::uint64_t, 4>{at(&bytes) + 8, at(&bytes), 0x400000005, 0x200000001});
    }
}
