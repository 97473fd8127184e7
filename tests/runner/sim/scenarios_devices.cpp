#include <algorithm>

#include "scenarios.hpp"

namespace sim_test {
namespace {

void read_input(Arguments /*arguments*/) {
    volatile auto& mailbox = *reinterpret_cast<std::uint8_t*>(abi::regions::stacks.end - 0x1'0000);
    call(number::keyboard_subscribe, 1, &mailbox);
    show("ready", 1);

    std::array<std::uint8_t, 32> scancodes{};
    eventually([&] {
        call(number::keyboard_read, 3, &*std::ranges::find(scancodes, 0));
        return scancodes[5] != 0;
    });
    call(number::mouse_subscribe, 4, 0); // After the movement, which must have waited for it.
    std::array<std::uint8_t, 15> packets{};
    const Word size = call(number::mouse_read, 5, packets.data());

    for (const auto bytes : {std::span(scancodes).subspan(0, 6), std::span(packets).subspan(0, size)}) {
        for (const std::uint8_t byte : bytes) {
            std::printf("%02x ", byte);
        }
        std::puts("");
    }
    show("mailbox", mailbox);
}

void draw_text(Arguments /*arguments*/) {
    call(number::print, "gone", 4);
    call(number::clear_screen, 0, 0);
    constexpr std::string_view text = "\xdb\xdb\r\n\x1b[31m\xdb\x1b[m\xdb";
    call(number::print, text.data(), text.size());
}

void draw_mode_13h(Arguments /*arguments*/) {
    call(number::set_video_mode, 0x13);
    abi::port_write(0x3c8, 100);
    for (const unsigned level : {63U, 0U, 32U}) {
        abi::port_write(0x3c9, level);
    }
    const std::span vram(reinterpret_cast<std::uint8_t*>(abi::map_vram().value()), 64000);
    std::ranges::fill(vram, 1);
    vram[(5 * 320) + 3] = 100;
}

void send_slip(Arguments /*arguments*/) {
    std::array<std::uint8_t, 22> packet{0x45, 0, 0, 22};
    packet[20] = 0xc0;
    packet[21] = 0xdb;
    call(number::send_slip, 1, packet.data());
}

constexpr auto scenarios = std::to_array<Scenario>({
    {"input", read_input},
    {"mode_13h", draw_mode_13h},
    {"slip", send_slip},
    {"text", draw_text},
});

} // namespace

std::span<const Scenario> device_scenarios() {
    return scenarios;
}

} // namespace sim_test
