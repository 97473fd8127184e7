#pragma once

#include "ip/datagram_port.hpp"
#include "ip/ip_layer.hpp"
#include "ip/reassembler.hpp"
#include "tcp/tcp_layer.hpp"

namespace r2::net::detail {

/// All the layers of one interface, and the way of a received packet through them.
///
/// The interface and each socket share it, so a socket that outlives its interface can still report an error.
class Stack {
public:
    Stack(FrameSink& sink, const InterfaceOptions& options) noexcept : ip(sink, options), tcp(ip) {}

    [[nodiscard]] Stack* share() noexcept {
        ++users_;
        return this;
    }

    void release() noexcept;

    void receive(Bytes frame, Time now) noexcept;
    void poll(Time now) noexcept;
    [[nodiscard]] Time next_deadline() const noexcept;

    /// Fails every socket. Nothing is sent afterwards.
    void shut_down() noexcept;

    [[nodiscard]] DatagramPort* find_port(wire::Protocol protocol, std::uint16_t number) const noexcept;

    IpLayer ip;
    TcpLayer tcp;
    List<DatagramPort> datagram_ports;

private:
    enum class Origin : std::uint8_t { link, loopback };

    void deliver(const wire::Ipv4Packet& packet, Origin origin) noexcept;
    void reassemble(const wire::Ipv4Packet& packet, Origin origin) noexcept;
    void receive_datagram(const wire::Ipv4Packet& packet, Origin origin) noexcept;
    void refuse_tcp(const wire::Ipv4Packet& packet, Origin origin) noexcept;
    void receive_udp(const wire::Ipv4Packet& packet, bool may_answer) noexcept;
    void receive_icmp(const wire::Ipv4Packet& packet, bool may_answer) noexcept;
    void receive_icmp_error(const wire::IcmpMessage& message) noexcept;

    Reassembler reassembler_;
    std::size_t users_ = 1;
};

} // namespace r2::net::detail
