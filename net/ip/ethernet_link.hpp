#pragma once

#include <array>

#include "ip/frame.hpp"

namespace r2::net::detail {

/// IPv4 over Ethernet: framing, and ARP with its cache and the packets that wait for it.
class EthernetLink {
public:
    EthernetLink(FrameSink& sink, const InterfaceOptions& options) noexcept
        : sink_(sink), options_(options) {}

    /// The way to a neighbour, which leads into a queue until ARP has found that.
    [[nodiscard]] RoutedFrame route(Frame& frame, std::size_t packet_size, Ipv4Address next_hop,
                                    Time now) noexcept;

    [[nodiscard]] RoutedFrame route(Frame& frame, std::size_t packet_size, const MacAddress& to,
                                    wire::EtherType type = wire::EtherType::ipv4) noexcept;

    /// Handles ARP, and returns what follows the header of an IPv4 frame for us; otherwise nothing.
    [[nodiscard]] Bytes receive(Bytes frame, Time now) noexcept {
        using Header = wire::EthernetHeader;
        if (frame.size() < Header::size || !(Header::is_addressed_to(frame, options_.mac) ||
                                             Header::is_addressed_to(frame, MacAddress::broadcast()))) {
            return {};
        }
        const Bytes payload = frame.subspan(Header::size);
        if (Header::type_of(frame) == wire::EtherType::ipv4) {
            return payload;
        }
        if (Header::type_of(frame) == wire::EtherType::arp) {
            receive_arp(payload, now);
        }
        return {};
    }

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
        /// Orders entries by their latest change. Zero if unused.
        std::uint64_t serial = 0;
        Time expiry{};
        Time next_request = never;
        PacketQueue waiting;
    };

    [[nodiscard]] Neighbor* find(Ipv4Address address) noexcept;
    [[nodiscard]] Neighbor& find_or_add(Ipv4Address address) noexcept;
    void receive_arp(Bytes bytes, Time now) noexcept;
    void send_arp(wire::ArpPacket::Operation operation, Ipv4Address target, const MacAddress& to) noexcept;

    FrameSink& sink_;
    const InterfaceOptions& options_;
    std::array<Neighbor, 32> neighbors_{};
    Neighbor* last_used_ = neighbors_.data();
    std::uint64_t changes_ = 0;
    Time next_deadline_ = never;
};

} // namespace r2::net::detail
