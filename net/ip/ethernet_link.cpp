#include "ip/ethernet_link.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace r2::net::detail {
namespace {

using Operation = wire::ArpPacket::Operation;

// RFC 1122, section 2.3.2.1: at most one request a second.
constexpr Time request_interval = std::chrono::seconds{1};
constexpr std::uint8_t max_requests = 4;
constexpr int max_lookups = 16;
constexpr std::size_t max_waiting_bytes = std::size_t{20} * 1024;

} // namespace

RoutedFrame EthernetLink::route(Frame& frame, std::size_t packet_size, Ipv4Address next_hop,
                                Time now) noexcept {
    if (last_used_->address != next_hop) {
        last_used_ = &find_or_add(next_hop);
    }
    Neighbor& neighbor = *last_used_;
    // An expired entry stays in use while it is checked, so that traffic does not stall once a minute.
    if ((neighbor.expiry <= now || !neighbor.is_known) && neighbor.next_request == never) {
        neighbor.next_request = next_deadline_ = Time::zero();
    }
    if (neighbor.is_known) {
        return route(frame, packet_size, neighbor.mac);
    }
    // A guest may never see the ARP reply, so it also broadcasts the packet, which some hosts accept.
    RoutedFrame routed = options_.guest ? route(frame, packet_size, MacAddress::broadcast()) : RoutedFrame{};
    routed.queue = &neighbor.waiting;
    routed.packet = frame.packet().first(packet_size);
    routed.limit = max_waiting_bytes;
    return routed;
}

RoutedFrame EthernetLink::route(Frame& frame, std::size_t packet_size, const MacAddress& to,
                                wire::EtherType type) noexcept {
    wire::EthernetHeader{to, options_.mac, type}.emit(frame.start());
    std::size_t size = wire::EthernetHeader::size + packet_size;
    if (size < wire::EthernetHeader::min_frame_size) {
        std::fill_n(frame.start() + size, wire::EthernetHeader::min_frame_size, std::byte{});
        size = wire::EthernetHeader::min_frame_size;
    }
    return {&sink_, {frame.start(), size}};
}

void EthernetLink::receive_arp(Bytes bytes, Time now) noexcept {
    const auto arp = wire::ArpPacket::parse(bytes);
    const Ipv4Address own = options_.ipv4.address;
    if (!arp || arp->sender_mac.is_multicast() || arp->sender_mac == options_.mac || own.is_unspecified()) {
        return;
    }
    // RFC 826: refresh a sender that we know, but add one only if it is talking to us.
    if (!arp->sender.is_unspecified() && (arp->target == own || find(arp->sender) != nullptr)) {
        learn(arp->sender, arp->sender_mac, now + neighbor_lifetime);
    }
    if (arp->target == own && arp->operation == Operation::request && !options_.guest) {
        send_arp(Operation::reply, arp->sender, arp->sender_mac);
    }
}

void EthernetLink::learn(Ipv4Address address, const MacAddress& mac, Time expiry) noexcept {
    Neighbor& neighbor = find_or_add(address);
    if (neighbor.expiry == never && expiry != never) {
        return;
    }
    PacketQueue waiting = std::move(neighbor.waiting);
    neighbor = {.address = address,
                .mac = mac,
                .is_known = true,
                .serial = ++changes_,
                .expiry = expiry,
                .waiting = {}};
    while (!waiting.empty()) {
        Frame frame;
        route(frame, waiting.pop({}, frame.packet()), mac).send();
    }
}

void EthernetLink::announce() noexcept {
    send_arp(Operation::request, options_.ipv4.address, MacAddress::broadcast());
}

PacketQueue EthernetLink::poll(Time now) noexcept {
    Time earliest = never;
    for (Neighbor& neighbor : neighbors_) {
        if (neighbor.next_request <= now) {
            if (neighbor.requests_sent == max_requests) {
                PacketQueue stranded = std::exchange(neighbor, {}).waiting;
                return options_.guest ? PacketQueue{} : std::move(stranded);
            }
            ++neighbor.requests_sent;
            neighbor.next_request = now + request_interval;
            send_arp(Operation::request, neighbor.address, MacAddress::broadcast());
        }
        earliest = std::min(earliest, neighbor.next_request);
    }
    next_deadline_ = earliest;
    return {};
}

EthernetLink::Neighbor* EthernetLink::find(Ipv4Address address) noexcept {
    for (Neighbor& neighbor : neighbors_) {
        if (neighbor.address == address) {
            return &neighbor;
        }
    }
    return nullptr;
}

EthernetLink::Neighbor& EthernetLink::find_or_add(Ipv4Address address) noexcept {
    if (Neighbor* known = find(address)) {
        return *known;
    }
    // Lookups that nobody answers, as a flood with forged senders causes, displace only each other.
    const auto is_lookup = [](const Neighbor& neighbor) {
        return !neighbor.is_known && neighbor.serial != 0;
    };
    const bool has_many_lookups = std::ranges::count_if(neighbors_, is_lookup) >= max_lookups;
    Neighbor& oldest = *std::ranges::min_element(neighbors_, {}, [&](const Neighbor& neighbor) {
        const bool may_go = neighbor.expiry != never && is_lookup(neighbor) == has_many_lookups;
        return may_go ? neighbor.serial : std::numeric_limits<std::uint64_t>::max();
    });
    oldest = {};
    oldest.serial = ++changes_;
    oldest.address = address;
    return oldest;
}

void EthernetLink::send_arp(Operation operation, Ipv4Address target, const MacAddress& to) noexcept {
    Frame frame;
    const MacAddress target_mac = operation == Operation::reply ? to : MacAddress{};
    wire::ArpPacket{operation, options_.mac, options_.ipv4.address, target_mac, target}.emit(
        frame.packet().data());
    route(frame, wire::ArpPacket::size, to, wire::EtherType::arp).send();
}

} // namespace r2::net::detail
