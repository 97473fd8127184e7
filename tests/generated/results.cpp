// What the wrappers refuse before the trap, and how they read each kind of result.

#include "newest_kernel.hpp"

#include <cstring>
#include <string>
#include <vector>

namespace sys = r2::abi;
using sys::Error;
using namespace std::string_literals;

namespace {

template <class Call>
auto answered(std::uint64_t answer, Call call) {
    const ScriptedKernel kernel(answer);
    return call();
}

} // namespace

TEST_CASE_METHOD(NewestKernel, "what the kernel would overrun or cut never reaches it") {
    const ScriptedKernel kernel(0);
    std::vector<sys::VfsDirEntry> entries(63);
    std::vector<std::uint32_t> pixels(63999);
    std::vector<std::byte> bytes(2047);
    const std::vector<std::uint8_t> palette(768);

    CHECK(sys::list_dir("/", entries).error() == Error::buffer_too_small);
    CHECK(sys::receive_poll(bytes).error() == Error::buffer_too_small);
    CHECK(sys::blit_scaled(pixels, 320, 200).error() == Error::buffer_too_small);
    CHECK(sys::blit_indexed(palette, palette, 0x10000, 0x10000, 0, 1).error() == Error::buffer_too_small);
    CHECK(sys::list_tasks({}).error() == Error::buffer_too_small);
    CHECK(sys::delete_file(std::string(64, 'A')).error() == Error::string_too_long);
    CHECK(sys::chdir(std::string(33, 'A')).error() == Error::string_too_long);
    CHECK(sys::delete_file("A\0B"s).error() == Error::embedded_nul);
    CHECK(sys::print("A\0B"s).error() == Error::embedded_nul);
    CHECK(sys::blit_scaled(pixels, 0, 0).error() == Error::out_of_range);
    CHECK(sys::net_bind_port(0).error() == Error::out_of_range);
    CHECK(sys::malloc(~std::uint64_t{0}).error() == Error::out_of_range);
    CHECK(sys::play_freq(440, 57267).error() == Error::out_of_range);
    CHECK(sys::tunnel_inject(bytes).error() == Error::out_of_range);
    CHECK(sys::rtc_write({}).error() == Error::invalid_syscall);
    CHECK(kernel.traps() == 0);

    CHECK(sys::delete_file(std::string(63, 'A')));
    CHECK(kernel.traps() == 1);
}

TEST_CASE_METHOD(NewestKernel, "a frame is held against its own header") {
    const ScriptedKernel kernel(0);
    std::array<std::byte, 2000> frame{};
    const auto send = [&frame](int ether_type, int ip_length, std::size_t size) {
        frame[12] = std::byte(ether_type >> 8), frame[13] = std::byte(ether_type);
        frame[16] = std::byte(ip_length >> 8), frame[17] = std::byte(ip_length);
        return sys::send_ethernet(std::span(frame).first(size));
    };
    CHECK(send(0x0800, 100, 113).error() == Error::buffer_too_small);
    CHECK(send(0x0806, 0x0800, 41).error() == Error::buffer_too_small);
    CHECK(send(0x0800, 0, 10).error() == Error::buffer_too_small);
    CHECK(send(0x0800, 1501, 2000).error() == Error::out_of_range);
    CHECK(send(0x86dd, 100, 2000).error() == Error::out_of_range);
    CHECK(kernel.traps() == 0);
    CHECK(send(0x0800, 1500, 1514));
    CHECK(send(0x0806, 0x0800, 42));
}

TEST_CASE_METHOD(NewestKernel, "a buffer for the whole screen is held against the screen") {
    const ScriptedKernel kernel([](const Trap& trap) {
        if (trap.rax == 0x16)
            *pointer_in<std::array<std::uint32_t, 4>>(trap.rdi) = {10, 4, 40, 32};
        return std::uint64_t{0};
    });
    std::array<std::uint32_t, 40> pixels{};
    CHECK(sys::capture_fb(std::span(pixels).first(39)).error() == Error::buffer_too_small);
    CHECK(kernel.last().rax == 0x16);
    CHECK(sys::capture_fb(pixels));
}

TEST_CASE_METHOD(NewestKernel, "results that look like error codes are results") {
    const auto frame = ScriptedKernel::frame();
    const char* name = std::strcpy(reinterpret_cast<char*>(frame.data()), "GAME");
    const auto code = GENERATE(range(0xf9U, 0x100U));
    const ScriptedKernel kernel(code);
    CHECK(sys::unsafe_run_elf(name).value() == code);
    CHECK(sys::receive_poll(frame).value().size() == code);
    CHECK(sys::read_file_at(name, frame, 0).value().size() == code);
    CHECK(sys::audio_queued().value() == code);
    CHECK(sys::ticks() == code);
}

TEST_CASE_METHOD(NewestKernel, "a pointer whose refusal would look like a result is refused here") {
    const ScriptedKernel kernel(0xfc);
    std::array<std::byte, 2048> on_the_hosts_stack{};
    CHECK(sys::receive_poll(on_the_hosts_stack).error() == Error::invalid_input);
    CHECK(sys::unsafe_run_elf("GAME").error() == Error::invalid_input);
    CHECK(kernel.traps() == 0);
    CHECK(sys::accepts(pointer_in<void>(0x7fff00), 0x200));
    CHECK_FALSE(sys::accepts(pointer_in<void>(0x9fff00), 0x101));
    CHECK_FALSE(sys::accepts(pointer_in<void>(0x600000), ~std::size_t{0}));
}

TEST_CASE_METHOD(NewestKernel, "each return convention is decoded") {
    constexpr auto all_ones = ~std::uint64_t{0};
    std::array<sys::VfsDirEntry, 100> entries{};
    std::array<sys::MousePacket, 5> packets{};
    const auto list = [&] { return sys::list_dir("/", entries); };
    const auto mouse = [&] { return sys::mouse_read(packets); };

    CHECK(answered(0xfe, [] { return sys::chdir("X"); }).error() == Error::file_not_found);
    CHECK(answered(1, sys::fb_info).error() == Error::no_framebuffer);
    CHECK(answered(0, [] { return sys::malloc(8); }).error() == Error::failed);
    CHECK(answered(0xc00008, [] { return sys::malloc(8); }).value() == pointer_in<void>(0xc00008));
    CHECK(answered(64, list).value().size() == 64);
    CHECK(answered(all_ones, list).error() == Error::failed);
    CHECK_FALSE(answered(65, list));
    CHECK(answered(6, mouse).value().size() == 2);
    CHECK_FALSE(answered(7, mouse));
    CHECK(answered(0xfc, mouse).error() == Error::invalid_input);
    CHECK(answered(0, sys::blit_indexed_available).value());
    CHECK(answered(1, sys::blit_indexed_has_transactions).value());
    CHECK(answered(0xff, sys::desktop_relaunch_poll).error() == Error::invalid_syscall);
    CHECK(answered(0x52325748, sys::tunnel_query));
    CHECK(answered(0x52325747, sys::tunnel_query).error() == Error{0x52325747});
    CHECK(answered(0xff, sys::power_off) == Error::invalid_syscall);
    CHECK(answered(0, sys::sysinfo_read).error() == Error::busy);
}

TEST_CASE_METHOD(NewestKernel, "scancodes are counted in a buffer that held others") {
    const ScriptedKernel kernel([](const Trap& trap) {
        std::memset(pointer_in<void>(trap.rsi), 0x1e, 2);
        return std::uint64_t{0};
    });
    std::vector<std::uint8_t> keys(20, 0x55);
    CHECK(sys::keyboard_read(keys).value().size() == 2);
    CHECK(keys[16] == 0x55);
}

TEST_CASE("a probe runs once, and one that could not run is tried again") {
    std::uint64_t block = 0;
    const ScriptedKernel kernel([&block](const Trap& trap) { return trap.rax == 0x0a ? block : 0; });
    CHECK_FALSE(sys::has_heap_pointers());
    CHECK(kernel.traps() == 1);
    block = 0xc00008;
    CHECK(sys::has_heap_pointers());
    CHECK(kernel.last() == Trap{0x0f, 0xc00008});
    CHECK(sys::has_heap_pointers());
    CHECK(kernel.traps() == 4);

    CHECK(sys::has_power());
    CHECK(kernel.last() == Trap{0x3e, 0, 0});
}
