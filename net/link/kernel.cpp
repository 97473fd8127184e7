#include "link/kernel.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <r2/io.hpp>

#include "wire/ethernet.hpp"
#include "wire/ipv4.hpp"

namespace r2::net::kernel {
namespace {

using Buffer = std::array<std::byte, abi::receive_buffer_size>;
using Marker = std::array<std::byte, 64>; // As long as the shortest frame from the card.

// Static, because level 1 refuses memory from its own heap, where ours may have grown.
constinit Buffer received{};
constinit Buffer to_send{};

// The role cannot be given back, so it outlasts the stack that took it.
constinit bool has_registered = false;

std::span<const std::byte> within_reach(std::span<const std::byte> bytes) {
    if (bytes.size() > to_send.size() || abi::accepts(bytes.data(), bytes.size())) {
        return bytes;
    }
    return {to_send.begin(), std::ranges::copy(bytes, to_send.begin()).out};
}

/// Before level 3, registering without an RTL8139 never returns. PCI's tables cannot be read with the
/// kernel's byte-wide port writes, so this looks for the chip's version bits wherever firmware may have put
/// it.
bool has_rtl8139() {
    constexpr unsigned first_base = 0xc000;
    constexpr unsigned last_base = 0xff00;
    constexpr unsigned window_size = 0x100;
    constexpr unsigned transmit_configuration = 0x40;
    constexpr unsigned family_shift = 29;
    constexpr unsigned family = 0b011;
    for (unsigned base = first_base; base <= last_base; base += window_size) {
        const auto value = io::read_port(static_cast<io::Port>(base + transmit_configuration));
        if (value && *value >> family_shift == family) {
            return true;
        }
    }
    return false;
}

/// From 0.0.0.0 to itself, so the kernel loops it back, and to no Ethernet address, so nobody answers.
Marker marker_for(std::uint16_t port) {
    Marker frame{};
    const auto packet = std::span(frame).subspan(wire::EthernetHeader::size);
    const auto payload = packet.subspan(wire::Ipv4Header::size);
    wire::EthernetHeader{{}, {}, wire::EtherType::ipv4}.emit(frame.data());
    wire::Ipv4Header{{}, {}, port == 0 ? wire::Protocol::udp : wire::Protocol::tcp}.emit(packet.data(),
                                                                                         payload.size());
    wire::store16(&payload[sizeof port], port);
    return frame;
}

/// The program may have registered by itself, or on level 1 have inherited the role with its scheduler slot.
bool holds_role() {
    constexpr int tries = 3; // A frame from the card can overwrite the marker.
    const Marker marker = marker_for(0);
    for (int done = 0; done < tries; ++done) {
        send_ethernet(marker);
        for (auto frame = receive(); !frame.empty(); frame = receive()) {
            if (std::ranges::equal(frame, marker)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

abi::NetStatus status() noexcept {
    return retry_while_busy(abi::net_status).value_or(abi::NetStatus{});
}

Result<bool> take_driver_role() noexcept {
    if (has_registered) {
        return true;
    }
    const auto current = retry_while_busy(abi::net_status);
    if (!current) {
        return fail(current.error());
    }
    if (current->drv_active != 0) {
        return holds_role();
    }
    if ((!abi::has_level_3() && !has_rtl8139()) || !abi::net_register()) {
        return fail(Error::no_network_card);
    }
    has_registered = true;
    return true;
}

std::span<const std::byte> receive() noexcept {
    return abi::receive_poll(received).value_or(std::span<std::byte>());
}

void send_ethernet(std::span<const std::byte> frame) noexcept {
    std::ignore = abi::send_ethernet(within_reach(frame));
}

void send_slip(std::span<const std::byte> packet) noexcept {
    std::ignore = abi::send_slip(within_reach(packet));
}

void send_marker(std::uint16_t port) noexcept {
    send_ethernet(marker_for(port));
}

} // namespace r2::net::kernel
