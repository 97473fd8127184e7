#include "sim/devices/input_devices.hpp"

#include <utility>

namespace r2run::sim {

std::vector<std::uint8_t> scancodes_of(const KeyEvent& event) {
    constexpr std::uint8_t extended_prefix = 0xe0;
    constexpr std::uint8_t released = 0x80;
    const std::uint8_t code = event.pressed ? event.code : event.code | released;
    return event.extended ? std::vector{extended_prefix, code} : std::vector{code};
}

abi::MousePacket packet_of(const MouseEvent& event) {
    using enum abi::MouseFlags;
    const int up = -event.down;
    const int flags = event.buttons | std::to_underlying(always_set) |
                      (event.right < 0 ? std::to_underlying(x_negative) : 0) |
                      (up < 0 ? std::to_underlying(y_negative) : 0);
    return {.flags = static_cast<abi::MouseFlags>(flags),
            .dx = static_cast<std::uint8_t>(event.right),
            .dy = static_cast<std::uint8_t>(up)};
}

} // namespace r2run::sim
