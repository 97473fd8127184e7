#include "sim/net/frame.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace r2run::sim {
namespace {

constexpr std::size_t source_mac_offset = 6;
constexpr std::size_t ether_type_offset = 12;
constexpr std::uint16_t ether_type_ipv4 = 0x0800;
constexpr std::uint16_t ether_type_arp = 0x0806;

constexpr std::uint8_t echo_reply = 0;
constexpr std::uint8_t echo_request = 8;

/// RFC 826, for Ethernet and IPv4.
struct Arp {
    using Operation = std::array<std::uint8_t, 2>;
    static constexpr Operation request{0, 1};
    static constexpr Operation reply{0, 2};

    std::array<std::uint8_t, 6> kinds_and_sizes;
    Operation operation;
    MacAddress sender_mac;
    IpAddress sender_ip;
    MacAddress target_mac;
    IpAddress target_ip;
};

std::uint16_t big_endian_at(std::span<const std::byte> bytes, std::size_t offset) {
    return std::byteswap(peek<std::uint16_t>(bytes, offset));
}

template <class Header>
std::optional<Header> header_in(Frame frame, std::uint16_t ether_type) {
    if (frame.size() < ethernet_header_size + sizeof(Header) ||
        big_endian_at(frame, ether_type_offset) != ether_type) {
        return std::nullopt;
    }
    return peek<Header>(frame, ethernet_header_size);
}

bool is_icmp(const Ipv4Packet& packet, std::uint8_t type) {
    return packet.is(Protocol::icmp) && packet.payload.size() >= sizeof(abi::IcmpHeader) &&
           peek<abi::IcmpHeader>(packet.payload).icmp_type == type;
}

/// A copy of the request that is addressed to its sender.
Bytes turned_round(Frame request) {
    Bytes answer = without_source_mac(request);
    poke(answer, 0, peek<MacAddress>(request, source_mac_offset));
    return answer;
}

} // namespace

std::optional<Ipv4Packet> Ipv4Packet::in(Frame frame) {
    const auto header = header_in<abi::Ipv4Header>(frame, ether_type_ipv4);
    if (!header) {
        return std::nullopt;
    }
    const std::size_t start = ethernet_header_size + (std::size_t{4} * (header->version_ihl & 0x0fU));
    return Ipv4Packet{.header = *header, .payload = frame.subspan(std::min(start, frame.size()))};
}

std::optional<std::uint16_t> Ipv4Packet::destination_port(Protocol protocol) const {
    return is(protocol) && payload.size() >= 4 ? std::optional(big_endian_at(payload, 2)) : std::nullopt;
}

std::optional<std::uint16_t> Ipv4Packet::echo_reply_identifier() const {
    if (!is_icmp(*this, echo_reply)) {
        return std::nullopt;
    }
    return big_endian_at(payload, offsetof(abi::IcmpHeader, identifier));
}

std::size_t sent_size(Frame prefix) {
    constexpr std::size_t longest = 1514;
    const std::uint16_t ether_type = big_endian_at(prefix, ether_type_offset);
    if (ether_type == ether_type_arp) {
        return ethernet_header_size + sizeof(Arp);
    }
    const std::size_t size =
        ethernet_header_size +
        big_endian_at(prefix, ethernet_header_size + offsetof(abi::Ipv4Header, total_length));
    return ether_type == ether_type_ipv4 && size <= longest ? size : 0;
}

bool is_arp_reply(Frame frame) {
    const auto arp = header_in<Arp>(frame, ether_type_arp);
    return arp && arp->operation == Arp::reply;
}

std::optional<IpAddress> arp_question(Frame frame) {
    const auto arp = header_in<Arp>(frame, ether_type_arp);
    return arp && arp->operation == Arp::request ? std::optional(arp->target_ip) : std::nullopt;
}

Bytes arp_answer(Frame request, const MacAddress& mac) {
    auto arp = peek<Arp>(request, ethernet_header_size);
    arp.operation = Arp::reply;
    arp.target_mac = std::exchange(arp.sender_mac, mac);
    std::swap(arp.sender_ip, arp.target_ip);
    Bytes answer = turned_round(request);
    poke(answer, ethernet_header_size, arp);
    return answer;
}

std::optional<Bytes> echo_answer(Frame request) {
    auto packet = Ipv4Packet::in(request);
    if (!packet || !is_icmp(*packet, echo_request)) {
        return std::nullopt;
    }
    Bytes answer = turned_round(request);
    std::swap(packet->header.source_ip, packet->header.dest_ip);
    poke(answer, ethernet_header_size, packet->header);

    const auto message = std::span(answer).last(packet->payload.size());
    auto icmp = peek<abi::IcmpHeader>(message);
    icmp.icmp_type = echo_reply;
    icmp.checksum = 0;
    poke(message, 0, icmp);
    poke(message, offsetof(abi::IcmpHeader, checksum), checksum(message));
    return answer;
}

Bytes without_source_mac(Frame frame) {
    Bytes copy(frame.begin(), frame.end());
    poke(copy, source_mac_offset, MacAddress{});
    return copy;
}

std::array<std::byte, 2> checksum(std::span<const std::byte> bytes) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        sum += std::to_integer<std::uint64_t>(bytes[i]) << (i % 2 == 0 ? 8 : 0);
    }
    while (sum > 0xffff) {
        sum = (sum & 0xffff) + (sum >> 16);
    }
    return {static_cast<std::byte>(~sum >> 8), static_cast<std::byte>(~sum)};
}

} // namespace r2run::sim
