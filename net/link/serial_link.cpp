#include "link/serial_link.hpp"

#include "link/kernel.hpp"
#include "link/kernel_settings.hpp"

namespace r2::net::detail {
namespace {

constexpr std::uint16_t mtu = 1006; // RFC 1055.

// At 38400 baud this is a second's worth; more would only wait in the peer's queue.
constexpr std::uint16_t window_segments = 4;

// The UART holds 16 bytes, so the program does not sleep until the line has been quiet for this long.
constexpr Time quiet_time = std::chrono::milliseconds{20};

} // namespace

InterfaceOptions SerialLink::describe() const {
    return {.medium = Medium::ip, .mtu = mtu, .max_window_segments = window_segments};
}

std::span<const std::byte> SerialLink::receive(Time now) {
    // Bounded, so that endless noise cannot stop the tasks.
    for (std::size_t count = 0; count < SlipDecoder::max_packet_size; ++count) {
        std::byte byte{};
        if (port_.read_available({&byte, 1}) == 0) {
            break;
        }
        busy_until_ = now + quiet_time;
        if (const auto packet = decoder_.take(byte); !packet.empty()) {
            return packet;
        }
    }
    return {};
}

Time SerialLink::next_poll(Time now) const {
    return now < busy_until_ ? now : now + kernel::poll_interval;
}

void SerialLink::transmit(std::span<const std::byte> frame) {
    kernel::send_slip(frame);
}

Link::Stored SerialLink::stored() const {
    return kernel::read_settings();
}

} // namespace r2::net::detail
