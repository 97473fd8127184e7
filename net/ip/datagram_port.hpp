#pragma once

#include <r2/net/datagram_socket.hpp>

#include "ip/ip_layer.hpp"
#include "ip/list.hpp"

namespace r2::net::detail {

/// The state behind a `DatagramSocket`: a UDP port or an ICMP echo identifier, and what has arrived for it.
class DatagramPort : public ListNode<DatagramPort> {
public:
    DatagramPort(IpLayer& ip, wire::Protocol protocol, std::uint16_t number, std::uint32_t limit) noexcept
        : ip_(ip), protocol_(protocol), number_(number), limit_(limit) {}

    [[nodiscard]] std::uint16_t number() const noexcept { return number_; }

    [[nodiscard]] bool is(wire::Protocol protocol, std::uint16_t number) const noexcept {
        return protocol_ == protocol && number_ == number;
    }

    void set_waker(Waker waker) noexcept { waker_ = waker; }
    void wake() const noexcept { waker_(); }

    [[nodiscard]] Result<> send(Endpoint to, Bytes payload) noexcept;
    [[nodiscard]] Result<Datagram> receive(std::span<std::byte> buffer) noexcept;

    void deliver(const wire::Ipv4Header& header, std::uint16_t source_port, Bytes payload) noexcept;

    /// Notes that a datagram to `destination` did not arrive.
    void report(Endpoint destination, Error error) noexcept;

private:
    /// What is queued in front of each payload.
    struct Envelope {
        Ipv4Address address;
        std::uint16_t port = 0;
        std::uint16_t time_to_live = 0;
    };

    IpLayer& ip_;
    wire::Protocol protocol_;
    std::uint16_t number_;
    std::uint32_t limit_;
    Endpoint last_destination_;
    std::optional<Error> error_;
    Waker waker_;
    PacketQueue queue_;
};

} // namespace r2::net::detail
