#include "ip/ip_layer.hpp"

#include <algorithm>

namespace r2::net::detail {
namespace {

using wire::Ipv4Header;
using wire::Ipv4Packet;

constexpr std::size_t max_loopback_bytes = std::size_t{64} * 1024;

Ipv4Address subnet_broadcast_of(const Ipv4Settings& settings) noexcept {
    const std::uint32_t host_bits = ~settings.netmask.value();
    // RFC 3021: a subnet of two addresses has none for broadcasts.
    return host_bits > 1 ? Ipv4Address{settings.address.value() | host_bits} : Ipv4Address::broadcast();
}

} // namespace

IpLayer::IpLayer(FrameSink& sink, const InterfaceOptions& options) noexcept
    : sink_(sink),
      options_(options),
      subnet_broadcast_(subnet_broadcast_of(options.ipv4)),
      secret_(options.seed),
      identification_(static_cast<std::uint16_t>(secret_.random())),
      link_(sink, options_) {
    options_.mtu = std::clamp<std::uint16_t>(options.mtu, min_mtu, max_mtu);
}

void IpLayer::set_ipv4(const Ipv4Settings& settings) noexcept {
    const bool is_new = settings.address != options_.ipv4.address && !settings.address.is_unspecified();
    options_.ipv4 = settings;
    subnet_broadcast_ = subnet_broadcast_of(settings);
    if (is_new && options_.medium == Medium::ethernet && !options_.guest) {
        link_.announce();
    }
}

Result<Ipv4Address> IpLayer::source_for(Ipv4Address destination) const noexcept {
    const Ipv4Address own = options_.ipv4.address;
    if (is_down_) {
        return fail(Error::network_down);
    }
    if (destination.is_unspecified() || destination.is_multicast()) {
        return fail(Error::invalid_address);
    }
    if (is_local(destination)) {
        return destination;
    }
    const bool has_route = options_.medium == Medium::ip || !next_hop(destination).is_unspecified();
    if (is_broadcast(destination) || (has_route && !own.is_unspecified())) {
        return own;
    }
    return fail(Error::no_route);
}

bool IpLayer::check_sender(Ipv4Address source, Bytes frame) noexcept {
    const bool is_ethernet = options_.medium == Medium::ethernet;
    const MacAddress mac = is_ethernet ? wire::EthernetHeader::parse(frame)->source : options_.mac;
    if (is_local(source)) {
        // The kernel leaves our MAC in a frame that it loops back, or none.
        return options_.link_reaches_local_ports && (mac == options_.mac || mac.is_unspecified());
    }
    if (const Ipv4Address hop = next_hop(source);
        is_ethernet && !hop.is_unspecified() && !mac.is_multicast()) {
        link_.learn(hop, mac, now_ + EthernetLink::neighbor_lifetime);
    }
    return true;
}

Ipv4Address IpLayer::next_hop(Ipv4Address destination) const noexcept {
    const Ipv4Settings& ipv4 = options_.ipv4;
    const bool is_on_link = ((destination.value() ^ ipv4.address.value()) & ipv4.netmask.value()) == 0;
    // Without a netmask, the gateway is the better guess.
    const bool is_guess = ipv4.netmask.is_unspecified() && !ipv4.gateway.is_unspecified();
    return is_on_link && !is_guess ? destination : ipv4.gateway;
}

RoutedFrame IpLayer::route(const Ipv4Header& header, std::size_t payload_size) noexcept {
    header.emit(frame_.packet().data(), payload_size);
    const Bytes packet = frame_.packet().first(Ipv4Header::size + payload_size);
    if (is_local(header.destination)) {
        return {.queue = &loopback_, .packet = packet, .limit = max_loopback_bytes};
    }
    if (options_.medium == Medium::ip) {
        return {&sink_, packet};
    }
    if (is_broadcast(header.destination)) {
        return link_.route(frame_, packet.size(), MacAddress::broadcast());
    }
    const Ipv4Address hop = next_hop(header.destination);
    return hop.is_unspecified() ? RoutedFrame{} : link_.route(frame_, packet.size(), hop, now_);
}

void IpLayer::send(Ipv4Header header, Bytes head, Bytes body) noexcept {
    constexpr std::size_t unit = Ipv4Header::fragment_unit;
    const std::size_t room = options_.mtu - Ipv4Header::size;
    header.identification = ++identification_;
    std::size_t offset = 0;
    for (bool is_last = false; !is_last; head = {}) {
        is_last = head.size() + body.size() <= room;
        const std::size_t size = is_last ? head.size() + body.size() : room / unit * unit;
        const Bytes part = body.first(size - head.size());
        std::ranges::copy(part, std::ranges::copy(head, payload().data()).out);
        header.fragmentation =
            static_cast<std::uint16_t>(offset / unit | (is_last ? 0U : Ipv4Header::more_fragments));
        route(header, size).send();
        offset += size;
        body = body.subspan(part.size());
    }
}

void IpLayer::send_unreachable(const Ipv4Packet& packet, std::uint8_t code) noexcept {
    // RFC 1122, section 3.2.2: never about a broadcast or a later fragment.
    const Ipv4Header& about = packet.header;
    const bool is_ours = is_local(about.source);
    if ((!is_ours && !is_local(about.destination)) || about.fragment_offset() != 0) {
        return;
    }
    std::array<std::byte, Ipv4Header::size + Ipv4Packet::quoted_size> quote{};
    about.emit(quote.data(), packet.payload.size());
    const std::size_t quoted = std::min(packet.payload.size(), Ipv4Packet::quoted_size);
    std::copy_n(packet.payload.data(), quoted, &quote[Ipv4Header::size]);
    send({is_ours ? about.source : about.destination, about.source, wire::Protocol::icmp},
         {.type = wire::IcmpMessage::Type::unreachable,
          .code = code,
          .payload = std::span{quote}.first(Ipv4Header::size + quoted)});
}

void IpLayer::send_to_other_programs(const Ipv4Packet& packet) noexcept {
    packet.header.emit(frame_.packet().data(), packet.payload.size());
    std::ranges::copy(packet.payload, payload().data());
    const std::size_t size = Ipv4Header::size + packet.payload.size();
    if (options_.medium == Medium::ip) {
        sink_.transmit(frame_.packet().first(size));
    } else {
        link_.route(frame_, size, options_.mac).send();
    }
}

Ipv4Packet IpLayer::take(PacketQueue& queue, Frame& storage) noexcept {
    return *Ipv4Packet::parse(storage.packet().first(queue.pop({}, storage.packet())));
}

void IpLayer::run_timers() noexcept {
    while (link_.next_deadline() <= now_) {
        // An ICMP error to ourselves reaches the socket by the same path as a router's would.
        for (PacketQueue stranded = link_.poll(now_); !stranded.empty();) {
            Frame frame;
            send_unreachable(take(stranded, frame), wire::IcmpMessage::host_unreachable);
        }
    }
}

} // namespace r2::net::detail
