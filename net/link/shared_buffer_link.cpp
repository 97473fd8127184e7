#include "link/shared_buffer_link.hpp"

#include <optional>

#include "link/kernel.hpp"
#include "wire/ethernet.hpp"
#include "wire/tcp.hpp"

namespace r2::net::detail {
namespace {

using Bytes = std::span<const std::byte>;

// The kernel misreads a frame of 1513 bytes or more that starts at the end of the card's ring.
constexpr std::uint16_t safe_mtu = 1512 - wire::EthernetHeader::size;

constexpr Time arp_reply_time = std::chrono::milliseconds{20};

bool has_type(Bytes frame, wire::EtherType type) {
    const auto header = wire::EthernetHeader::parse(frame);
    return header && header->type == type;
}

std::optional<wire::TcpSegment> tcp_segment_in(Bytes frame) {
    if (!has_type(frame, wire::EtherType::ipv4)) {
        return std::nullopt;
    }
    const auto packet = wire::Ipv4Packet::parse(frame.subspan(wire::EthernetHeader::size));
    if (!packet || packet->header.protocol != wire::Protocol::tcp || packet->header.is_fragment()) {
        return std::nullopt;
    }
    return wire::TcpSegment::parse(packet->payload);
}

/// Empties the queue. Every read copies the same frame, so the longest one has all of it that can be had.
Bytes newest_frame() {
    Bytes longest;
    for (Bytes frame = kernel::receive(); !frame.empty(); frame = kernel::receive()) {
        if (frame.size() > longest.size()) {
            longest = frame;
        }
    }
    return longest;
}

} // namespace

InterfaceOptions SharedBufferLink::describe() const {
    InterfaceOptions options = CardLink::describe();
    options.mtu = safe_mtu;
    options.max_window_segments = 1;
    return options;
}

Bytes SharedBufferLink::receive(Time now) {
    now_ = now;
    if (now < pause_until_) {
        return {};
    }
    const Bytes frame = newest_frame();
    // Answering another program's segment would reset its connection.
    const auto segment = tcp_segment_in(frame);
    return segment && !ports().is_ours(segment->destination_port) ? Bytes() : frame;
}

void SharedBufferLink::transmit(Bytes frame) {
    if (!is_driver() && has_type(frame, wire::EtherType::arp)) {
        await_arp_reply();
    }
    CardLink::transmit(frame);
}

/// The reply is queued for the driver alone. But it lands in the buffer, which a length of our own lets us
/// read.
void SharedBufferLink::await_arp_reply() {
    if (!ports().bound().empty()) {
        kernel::send_marker(ports().bound().front());
        pause_until_ = now_ + arp_reply_time;
    }
}

} // namespace r2::net::detail
