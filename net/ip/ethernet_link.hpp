#pragma once

#include <array>

#include <r2/net/interface.hpp>

#include "ip/byte_ring.hpp"
#include "wire/ethernet.hpp"
#include "wire/ipv4.hpp"

namespace r2::net::detail {

inline constexpr std::uint16_t min_mtu = 296;
inline constexpr std::size_t max_mtu = 1500;

/// Room for an IPv4 packet, and in front of it for an Ethernet header.
class Frame {
public:
    [[nodiscard]] std::byte* start() noexcept { return bytes_.data(); }
    [[nodiscard]] std::span<std::byte, max_mtu> packet() noexcept {
        return std::span{bytes_}.last<max_mtu>();
    }

private:
    std::array<std::byte, wire::EthernetHeader::size + max_mtu> bytes_;
};

/// IPv4 over Ethernet: framing, and ARP with its cache and the packets that wait for it.
class EthernetLink {
public:
    EthernetLink(FrameSink& sink, const InterfaceOptions& options) noexcept
        : sink_(sink), options_(options) {}

    /// Sends the packet in `frame` to a neighbour, or queues it until ARP has found that.
    void send(Frame& frame, std::size_t packet_size, Ipv4Address next_hop, Time now) noexcept;

    void send(Frame& frame, std::size_t packet_size, const MacAddress& to,
              wire::EtherType type = wire::EtherType::ipv4) noexcept;

    void receive_arp(Bytes bytes, Time now) noexcept;

    /// Notes that `address` is at `mac` until `expiry`, and sends what waited for it.
    void learn(Ipv4Address address, const MacAddress& mac, Time expiry) noexcept;

    /// Tells the neighbours who has our address now (RFC 5227, section 2.3).
    void announce() noexcept;

    /// Sends the requests that are due. Stops at a neighbour that never answered, and returns its packets.
    [[nodiscard]] PacketQueue poll(Time now) noexcept;

    [[nodiscard]] Time next_deadline() const noexcept { return next_deadline_; }

    static constexpr Time neighbor_lifetime = std::chrono::seconds{60};

private:
    struct Neighbor {
        Ipv4Address address;
        MacAddress mac;
        bool is_known = false;
        std::uint8_t requests_sent = 0;
        Time expiry{};
        Time next_request = never;
        PacketQueue waiting;
    };

    [[nodiscard]] Neighbor* find(Ipv4Address address) noexcept;
    [[nodiscard]] Neighbor& find_or_add(Ipv4Address address) noexcept;
    void send_arp(wire::ArpPacket::Operation operation, Ipv4Address target, const MacAddress& to) noexcept;

    FrameSink& sink_;
    const InterfaceOptions& options_;
    std::array<Neighbor, 32> neighbors_{};
    Neighbor* last_used_ = neighbors_.data();
    Time next_deadline_ = never;
};

} // namespace r2::net::detail
