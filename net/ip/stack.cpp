#include "ip/stack.hpp"

#include "wire/udp.hpp"

namespace r2::net::detail {
namespace {

using wire::IcmpMessage;
using wire::Ipv4Packet;
using wire::Protocol;

Error error_of(const IcmpMessage& message) noexcept {
    if (message.type == IcmpMessage::Type::time_exceeded) {
        return Error::time_to_live_exceeded;
    }
    const bool was_refused =
        message.code == IcmpMessage::port_unreachable || message.code == IcmpMessage::protocol_unreachable;
    return was_refused ? Error::connection_refused : Error::host_unreachable;
}

} // namespace

[[gnu::cold]] void Stack::release() noexcept {
    if (--users_ == 0) {
        delete this;
    }
}

inline void Stack::deliver(const Ipv4Packet& packet, Origin origin) noexcept {
    if (packet.header.is_fragment()) {
        reassemble(packet, origin);
    } else if (packet.header.protocol != Protocol::tcp) {
        receive_datagram(packet, origin);
    } else if (!tcp.receive(packet)) {
        refuse_tcp(packet, origin);
    }
}

void Stack::receive(Bytes frame, Time now) noexcept {
    ip.set_time(now);
    if (const auto packet = ip.accept(frame)) {
        deliver(*packet, Origin::link);
    }
}

void Stack::poll(Time now) noexcept {
    ip.set_time(now);
    if (reassembler_.next_deadline() <= now) {
        reassembler_.expire(now);
    }
    // Looped-back packets cause more work, but only until buffers are full: the program does not run
    // meanwhile.
    do {
        while (ip.has_looped_back()) {
            Frame storage;
            deliver(ip.take_looped_back(storage), Origin::loopback);
        }
        tcp.poll();
        ip.run_timers();
    } while (ip.has_looped_back());
}

Time Stack::next_deadline() const noexcept {
    return std::min({ip.next_deadline(), tcp.next_deadline(), reassembler_.next_deadline()});
}

[[gnu::cold]] void Stack::shut_down() noexcept {
    ip.shut_down();
    tcp.shut_down();
    // Resets for other programs on this machine are still in the loopback queue.
    poll(ip.now());
    while (DatagramPort* port = datagram_ports.front()) {
        port->unlink();
        port->wake();
    }
}

DatagramPort* Stack::find_port(Protocol protocol, std::uint16_t number) const noexcept {
    return datagram_ports.find([&](const DatagramPort& port) { return port.is(protocol, number); });
}

[[gnu::cold]] void Stack::reassemble(const Ipv4Packet& packet, Origin origin) noexcept {
    if (const auto datagram = reassembler_.add(packet, ip.now())) {
        deliver(datagram->packet(), origin);
    }
}

[[gnu::cold]] void Stack::receive_datagram(const Ipv4Packet& packet, Origin origin) noexcept {
    const bool may_answer = origin == Origin::loopback || !ip.options().guest;
    if (packet.header.protocol == Protocol::udp) {
        receive_udp(packet, may_answer);
    } else if (packet.header.protocol == Protocol::icmp) {
        receive_icmp(packet, may_answer);
    } else if (may_answer) {
        ip.send_unreachable(packet, IcmpMessage::protocol_unreachable);
    }
}

[[gnu::cold]] void Stack::refuse_tcp(const Ipv4Packet& packet, Origin origin) noexcept {
    const auto segment = wire::TcpSegment::parse(packet.payload);
    if (!segment) {
        return;
    }
    // A port that is not ours may be another program's, whose connections a reset would break.
    const bool is_shared =
        origin == Origin::loopback ? ip.options().link_reaches_local_ports : ip.options().guest;
    if (!is_shared || tcp.uses_port(segment->destination_port)) {
        tcp.refuse(Flow::of(packet.header, *segment), *segment);
    } else if (origin == Origin::loopback) {
        ip.send_to_other_programs(packet);
    }
}

[[gnu::cold]] void Stack::receive_udp(const Ipv4Packet& packet, bool may_answer) noexcept {
    const auto datagram = wire::UdpDatagram::parse(packet);
    if (!datagram) {
        return;
    }
    if (DatagramPort* port = find_port(Protocol::udp, datagram->destination_port)) {
        port->deliver(packet.header, datagram->source_port, datagram->payload);
    } else if (may_answer && ip.is_local(packet.header.destination)) {
        ip.send_unreachable(packet, IcmpMessage::port_unreachable);
    }
}

[[gnu::cold]] void Stack::receive_icmp(const Ipv4Packet& packet, bool may_answer) noexcept {
    auto message = IcmpMessage::parse(packet.payload);
    if (!message) {
        return;
    }
    switch (message->type) {
    case IcmpMessage::Type::echo_request:
        if (may_answer) {
            message->type = IcmpMessage::Type::echo_reply;
            ip.send({packet.header.destination, packet.header.source, Protocol::icmp}, *message);
        }
        break;
    case IcmpMessage::Type::echo_reply:
        if (DatagramPort* port = find_port(Protocol::icmp, message->identifier)) {
            port->deliver(packet.header, message->sequence, message->payload);
        }
        break;
    case IcmpMessage::Type::unreachable:
    case IcmpMessage::Type::time_exceeded: receive_icmp_error(*message); break;
    }
}

[[gnu::cold]] void Stack::receive_icmp_error(const IcmpMessage& message) noexcept {
    const auto sent = Ipv4Packet::parse_quoted(message.payload);
    if (!sent || !ip.is_local(sent->header.source) || sent->header.fragment_offset() != 0) {
        return;
    }
    const wire::Ipv4Header& header = sent->header;
    // TCP and UDP start with their ports; an echo request has its identifier and sequence number further on.
    const std::byte* quote = sent->payload.data();
    const std::byte* ports = header.protocol == Protocol::icmp ? quote + 4 : quote;
    const Flow flow{{header.source, wire::load16(ports)}, {header.destination, wire::load16(ports + 2)}};

    if (header.protocol != Protocol::tcp) {
        if (DatagramPort* port = find_port(header.protocol, flow.local.port)) {
            port->report(flow.remote, error_of(message));
        }
    } else if (Connection* connection = tcp.find(flow)) {
        const Seq sequence{wire::load32(quote + 4)};
        if (message.type == IcmpMessage::Type::unreachable &&
            message.code == IcmpMessage::fragmentation_needed) {
            connection->reduce_path_mtu(sequence, message.sequence);
        } else {
            connection->report_undelivered(sequence, error_of(message));
        }
    }
}

} // namespace r2::net::detail
