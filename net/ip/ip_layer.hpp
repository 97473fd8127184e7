#pragma once

#include <optional>

#include "ip/ethernet_link.hpp"
#include "ip/secret.hpp"
#include "wire/icmp.hpp"
#include "wire/ipv4.hpp"

namespace r2::net::detail {

/// Addresses and routing: takes packets off the link, and puts them on it or on the loopback queue.
class IpLayer {
public:
    IpLayer(FrameSink& sink, const InterfaceOptions& options) noexcept;

    [[nodiscard]] const InterfaceOptions& options() const noexcept { return options_; }
    [[nodiscard]] Secret& secret() noexcept { return secret_; }

    /// The time of the latest `receive` or `poll`.
    [[nodiscard]] Time now() const noexcept { return now_; }
    void set_time(Time now) noexcept { now_ = now; }

    void set_ipv4(const Ipv4Settings& settings) noexcept;
    void add_neighbor(Ipv4Address address, const MacAddress& mac) noexcept {
        link_.learn(address, mac, never);
    }

    /// Refuses new routes from now on.
    void shut_down() noexcept { is_down_ = true; }
    [[nodiscard]] bool is_down() const noexcept { return is_down_; }

    [[nodiscard]] bool is_local(Ipv4Address address) const noexcept {
        return address.is_loopback() || (address == options_.ipv4.address && !address.is_unspecified());
    }

    [[nodiscard]] bool is_broadcast(Ipv4Address address) const noexcept {
        return address == Ipv4Address::broadcast() || address == subnet_broadcast_;
    }

    /// The address to send from, if `destination` can be reached.
    [[nodiscard]] Result<Ipv4Address> source_for(Ipv4Address destination) const noexcept;

    /// Handles ARP, and returns an IPv4 packet that is intact and meant for us.
    [[nodiscard]] [[gnu::always_inline]] std::optional<wire::Ipv4Packet> accept(Bytes frame) noexcept {
        const Bytes bytes = options_.medium == Medium::ethernet ? link_.receive(frame, now_) : frame;
        std::optional<wire::Ipv4Packet> packet = wire::Ipv4Packet::parse(bytes);
        if (packet) {
            const Ipv4Address source = packet->header.source;
            if (!is_for_us(source, packet->header.destination, packet->header.protocol) ||
                ((is_local(source) || options_.guest) && !check_sender(source, frame))) {
                packet.reset();
            }
        }
        return packet;
    }

    /// Where the payload of the next packet is built.
    [[nodiscard]] std::span<std::byte> payload() noexcept {
        return frame_.packet().subspan(wire::Ipv4Header::size);
    }

    /// Makes a packet of the first `payload_size` bytes of `payload()`, which fit the MTU.
    [[nodiscard]] RoutedFrame route(const wire::Ipv4Header& header, std::size_t payload_size) noexcept;

    /// Sends `head` and `body` as one datagram, in fragments if need be.
    void send(wire::Ipv4Header header, Bytes head, Bytes body) noexcept;

    void send(const wire::Ipv4Header& header, const wire::IcmpMessage& message) noexcept {
        send(header, message.header(), message.payload);
    }

    /// Tells the sender of `packet` that it was not delivered.
    void send_unreachable(const wire::Ipv4Packet& packet, std::uint8_t code) noexcept;

    /// Hands a packet from the loopback queue to the link, for another program on this machine.
    void send_to_other_programs(const wire::Ipv4Packet& packet) noexcept;

    [[nodiscard]] bool has_looped_back() const noexcept { return !loopback_.empty(); }

    /// Whether bulk senders should pause until the loopback queue has been emptied.
    [[nodiscard]] bool is_loopback_busy() const noexcept { return loopback_.size() >= 8 * max_mtu; }

    [[nodiscard]] wire::Ipv4Packet take_looped_back(Frame& storage) noexcept {
        return take(loopback_, storage);
    }

    void run_timers() noexcept;

    [[nodiscard]] Time next_deadline() const noexcept {
        return has_looped_back() ? Time::zero() : link_.next_deadline();
    }

private:
    /// RFC 1122, section 3.2.1.3.
    [[nodiscard]] bool is_for_us(Ipv4Address source, Ipv4Address destination,
                                 wire::Protocol protocol) const noexcept {
        if (source.is_multicast() || is_broadcast(source)) {
            return false;
        }
        if (destination.is_loopback()) {
            return is_local(source);
        }
        if (is_local(destination)) {
            return !source.is_unspecified();
        }
        return protocol == wire::Protocol::udp &&
               (is_broadcast(destination) || options_.ipv4.address.is_unspecified());
    }

    /// Refuses a stranger that uses one of our addresses. A guest also learns where the sender is.
    [[nodiscard]] bool check_sender(Ipv4Address source, Bytes frame) noexcept;

    /// Takes the oldest of the packets that this layer has queued.
    [[nodiscard]] static wire::Ipv4Packet take(PacketQueue& queue, Frame& storage) noexcept;

    /// Unspecified if there is no route.
    [[nodiscard]] Ipv4Address next_hop(Ipv4Address destination) const noexcept;

    FrameSink& sink_;
    InterfaceOptions options_;
    Ipv4Address subnet_broadcast_;
    Time now_{};
    Secret secret_;
    bool is_down_ = false;
    std::uint16_t identification_;
    PacketQueue loopback_;
    Frame frame_;
    EthernetLink link_;
};

} // namespace r2::net::detail
