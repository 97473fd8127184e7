#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <r2/net/interface.hpp>
#include <r2/net/waker.hpp>

namespace r2::net {

namespace detail {
class DatagramPort;
}

/// What `DatagramSocket::receive` took from the queue.
struct Datagram {
    /// For an echo reply, the port is its sequence number.
    Endpoint from;
    /// The part of the caller's buffer that was filled.
    std::span<std::byte> payload;
    std::uint8_t time_to_live = 0;
    /// The buffer was too small, and the rest is lost.
    bool truncated = false;
};

/// A UDP port, or a source of ICMP echo requests. No operation waits.
class DatagramSocket {
public:
    static constexpr std::uint32_t default_receive_buffer = 32 * 1024;

    /// The most that one datagram carries. One that exceeds the MTU travels in fragments.
    static constexpr std::size_t max_payload = 16'376;

    /// Binds a UDP port on every local address; 0 picks a random one. A datagram is dropped when the unread
    /// ones would exceed `receive_buffer` bytes, counting 12 more for each.
    [[nodiscard]] static Result<DatagramSocket>
    udp(Interface& interface, std::uint16_t port = 0,
        std::uint32_t receive_buffer = default_receive_buffer) noexcept;

    /// Sends echo requests under a random identifier and receives their replies. An endpoint's port is the
    /// sequence number.
    [[nodiscard]] static Result<DatagramSocket>
    echo(Interface& interface, std::uint32_t receive_buffer = default_receive_buffer) noexcept;

    /// Sends one datagram at once, or as soon as ARP has found the next hop.
    [[nodiscard]] Result<> send(Endpoint to, std::span<const std::byte> payload) noexcept;

    /// Takes the oldest datagram. With none, it fails with `Error::would_block`, or once with the reason why
    /// the latest `send` was not delivered: `connection_refused`, `host_unreachable` or
    /// `time_to_live_exceeded`.
    [[nodiscard]] Result<Datagram> receive(std::span<std::byte> buffer) noexcept;

    void set_waker(Waker waker) noexcept;

    /// The local UDP port, or the echo identifier.
    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    struct Destroy {
        detail::Stack* stack;
        void operator()(detail::DatagramPort* port) const noexcept;
    };

    DatagramSocket(detail::Stack& stack, detail::DatagramPort& port) noexcept;

    std::unique_ptr<detail::DatagramPort, Destroy> port_;
};

} // namespace r2::net
