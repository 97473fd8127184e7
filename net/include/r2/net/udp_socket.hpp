#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <r2/net/datagram_socket.hpp>
#include <r2/task/task.hpp>

namespace r2::net {

namespace detail {
template <typename Socket>
class Attached;
}

/// A UDP port, from `Stack::bind_udp`.
class UdpSocket {
public:
    explicit UdpSocket(std::unique_ptr<detail::Attached<DatagramSocket>> state) noexcept;
    UdpSocket(const UdpSocket&) = delete;
    UdpSocket(UdpSocket&& other) noexcept;
    UdpSocket& operator=(const UdpSocket&) = delete;
    UdpSocket& operator=(UdpSocket&& other) noexcept;
    ~UdpSocket();

    /// Sends one datagram. It never waits.
    [[nodiscard]] Result<> send(Endpoint to, std::span<const std::byte> payload) noexcept;

    [[nodiscard]] Result<> send(Endpoint to, std::string_view text) noexcept {
        return send(to, std::as_bytes(std::span(text)));
    }

    /// Waits for a datagram, or for the reason why the latest `send` was not delivered.
    task<Result<Datagram>> receive(std::span<std::byte> buffer);

    /// Fails with `Error::would_block` instead of waiting.
    [[nodiscard]] Result<Datagram> try_receive(std::span<std::byte> buffer) noexcept;

    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    std::unique_ptr<detail::Attached<DatagramSocket>> state_;
};

} // namespace r2::net
