#include "link/shared_buffer_link.hpp"

#include <optional>

#include "wire/ethernet.hpp"
#include "wire/ipv4.hpp"

namespace r2::net::detail {
namespace {

using Bytes = std::span<const std::byte>;
using Ports = std::uint32_t; // The source, then the destination.

// The kernel misreads a frame of 1513 bytes or more that starts at the end of the card's ring.
constexpr std::uint16_t safe_mtu = 1512 - wire::EthernetHeader::size;

constexpr Time arp_reply_time = std::chrono::milliseconds{20};

bool has_type(Bytes frame, wire::EtherType type) {
    const auto header = wire::EthernetHeader::parse(frame);
    return header && header->type == type;
}

/// Nothing for a fragment, or for a packet too short to start with two ports.
std::optional<wire::Ipv4Packet> packet_in(Bytes frame) {
    if (!has_type(frame, wire::EtherType::ipv4)) {
        return std::nullopt;
    }
    const auto packet = wire::Ipv4Packet::parse(frame.subspan(wire::EthernetHeader::size));
    const bool has_ports = packet && !packet->header.is_fragment() && packet->payload.size() >= sizeof(Ports);
    return has_ports ? packet : std::nullopt;
}

/// For ICMP this is the type and checksum, which tell two pings apart as well.
Ports ports_of(const wire::Ipv4Packet& packet) {
    return wire::load32(packet.payload.data());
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
    pacer_.advance(now);
    if (now < pause_until_) {
        return {};
    }
    const Bytes frame = newest_frame();
    const auto packet = packet_in(frame);
    // Answering another program's segment would reset its connection.
    const bool is_foreign = packet && packet->header.protocol == wire::Protocol::tcp &&
                            !ports().is_ours(static_cast<std::uint16_t>(ports_of(*packet)));
    return is_foreign ? Bytes() : frame;
}

void SharedBufferLink::transmit(Bytes frame) {
    if (const auto packet = packet_in(frame)) {
        pacer_.advance(Clock::now().time_since_epoch());
        pacer_.transmit(ports_of(*packet), frame);
        return;
    }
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
        pause_until_ = Clock::now().time_since_epoch() + arp_reply_time;
    }
}

} // namespace r2::net::detail
