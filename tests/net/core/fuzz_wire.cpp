// Every parser of net/wire gets each input. What one accepts must survive being written and read again.

#include <cstdlib>

#include "host.hpp"
#include "ip/reassembler.hpp"
#include "wire/icmp.hpp"
#include "wire/udp.hpp"

namespace {

using namespace r2::net;
using namespace r2::net::test;
using namespace r2::net::wire;

constexpr Ipv4Header carrier{{10, 0, 0, 1}, {10, 0, 0, 2}, Protocol::tcp};

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

/// The input with a right checksum at `offset`, which a fuzzer would hardly find alone.
Buffer with_checksum(Bytes input, std::size_t offset, std::size_t covered) {
    Buffer bytes(input.begin(), input.end());
    if (offset + 2 <= bytes.size() && covered <= bytes.size()) {
        store16(&bytes[offset], 0);
        store16(&bytes[offset], sum(std::span{bytes}.first(covered)).checksum());
    }
    return bytes;
}

void try_ethernet(Bytes input) {
    Buffer written(ArpPacket::size);
    if (const auto header = EthernetHeader::parse(input)) {
        header->emit(written.data());
        require(
            same_bytes(std::span{written}.first(EthernetHeader::size), input.first(EthernetHeader::size)));
    }
    if (const auto arp = ArpPacket::parse(input)) {
        arp->emit(written.data());
        require(same_bytes(written, input.first(ArpPacket::size)));
    }
}

void try_ipv4(Bytes input) {
    const Buffer bytes = with_checksum(input, 10, input.empty() ? 0 : load8(input.data()) % 16U * 4);
    for (const auto& packet : {Ipv4Packet::parse(bytes), Ipv4Packet::parse_quoted(bytes)}) {
        if (packet) {
            const Buffer written = ip_packet(packet->header, packet->payload);
            require(same_bytes(Ipv4Packet::parse(written).value().payload, packet->payload));
        }
    }
}

void try_icmp(Bytes input) {
    const Buffer bytes = with_checksum(input, 2, input.size());
    if (const auto message = IcmpMessage::parse(bytes)) {
        require(same_bytes(message->header(), std::span{bytes}.first(IcmpMessage::header_size)));
    }
}

void try_udp(Bytes input) {
    if (const auto datagram = UdpDatagram::parse({carrier, input})) {
        const Buffer written = ip_packet(carrier, datagram->header(carrier), datagram->payload);
        require(same_bytes(UdpDatagram::parse(Ipv4Packet::parse(written).value()).value().payload,
                           datagram->payload));
    }
}

void try_tcp(Bytes input) {
    if (const auto segment = TcpSegment::parse(input)) {
        const Buffer written = tcp_packet(carrier.source, carrier.destination, *segment);
        const Ipv4Packet packet = Ipv4Packet::parse(written).value();
        const TcpSegment again = TcpSegment::parse(packet.payload).value();
        require(again.is_intact(packet, sum(again.payload)) && same_bytes(again.options, segment->options) &&
                again.sequence == segment->sequence && again.flags == segment->flags);
    }
    const auto options = TcpHeaderOptions::parse(input);
    std::array<std::byte, TcpHeaderOptions::max_size> storage{};
    const auto again = TcpHeaderOptions::parse(options.emit(storage));
    require(std::ranges::equal(again.sacks(), options.sacks()));
    require(options.sack_count != 0 ||
            (again.mss == options.mss && again.window_scale == options.window_scale));
}

void try_address(Bytes input) {
    const std::string_view text{reinterpret_cast<const char*>(input.data()), input.size()};
    if (const auto address = Ipv4Address::parse(text)) {
        require(to_string(*address) == text);
    }
}

/// Each four bytes describe a fragment of the test stream, so any datagram that comes out must be its start.
void try_fragments(Bytes input) {
    detail::Reassembler reassembler;
    for (; input.size() >= 4; input = input.subspan(4)) {
        Ipv4Header header = carrier;
        header.identification = load8(input.data()) % 6;
        header.fragmentation = load16(input.data() + 1);
        const Bytes payload = stream_bytes(header.fragment_offset(), load8(input.data() + 3));
        if (const auto datagram = reassembler.add({header, payload}, Time::zero())) {
            require(
                same_bytes(datagram->packet().payload, stream_bytes(0, datagram->packet().payload.size())));
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const Bytes input = std::as_bytes(std::span{data, std::min<std::size_t>(size, 1500)});
    for (const auto attempt : {try_ethernet, try_ipv4, try_icmp, try_udp, try_tcp, try_address}) {
        attempt(input);
    }
    try_fragments(input.first(std::min<std::size_t>(input.size(), 48)));
    return 0;
}
