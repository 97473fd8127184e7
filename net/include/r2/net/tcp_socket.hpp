#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <r2/net/interface.hpp>
#include <r2/net/waker.hpp>

namespace r2::net {

namespace detail {
class Connection;
class Listener;
} // namespace detail

/// The states of RFC 9293, section 3.3.2.
enum class TcpState : std::uint8_t {
    closed,
    syn_sent,
    syn_received,
    established,
    close_wait,
    fin_wait_1,
    closing,
    last_ack,
    fin_wait_2,
    time_wait,
};

struct TcpOptions {
    /// The most bytes held for reading, and so the largest window. Like the send buffer, it starts small and
    /// grows with the traffic. Sizes outside 256 bytes to 16 MiB are brought into that range.
    std::uint32_t receive_buffer = 128 * 1024;

    /// The most bytes held that the peer has not acknowledged.
    std::uint32_t send_buffer = 128 * 1024;

    /// How long the peer may leave a SYN, data or a probe unanswered before the connection fails.
    std::chrono::milliseconds timeout = std::chrono::seconds{100};

    /// After how long a silence the peer is probed. Zero: never.
    std::chrono::milliseconds keep_alive{0};

    /// Holds back a short segment while data is unacknowledged. Writes between two polls are joined anyway.
    bool nagle = false;
};

/// One end of a TCP connection. No operation waits: it fails with `Error::would_block` instead.
///
/// Destroying the socket closes it in the background: the interface still delivers what was written, then the
/// FIN. If received data was left unread, the peer gets a reset after that.
class TcpSocket {
public:
    /// Starts to connect. A `local_port` of 0 picks a random one; connections to different peers can share
    /// one.
    [[nodiscard]] static Result<TcpSocket> connect(Interface& interface, Endpoint remote,
                                                   const TcpOptions& options = {},
                                                   std::uint16_t local_port = 0) noexcept;

    /// Succeeds once the handshake has, whatever happened later.
    [[nodiscard]] Result<> connected() const noexcept;

    /// Moves received bytes to `buffer` and counts them; 0 is the end of the stream, or an empty `buffer`.
    /// Bytes that arrived before a failure are read before it is reported.
    [[nodiscard]] Result<std::size_t> read(std::span<std::byte> buffer) noexcept;

    /// Shows some of the received bytes without copying; none is the end of the stream. They stay valid until
    /// the next operation on the socket or its interface.
    [[nodiscard]] Result<std::span<const std::byte>> peek() const noexcept;

    /// Drops the first `count` received bytes, or as many as there are.
    void consume(std::size_t count) noexcept;

    /// Queues as much of `data` as fits and counts it. It may be called during the handshake.
    [[nodiscard]] Result<std::size_t> write(std::span<const std::byte> data) noexcept;

    /// Succeeds once the peer has acknowledged all that was written, and the FIN after a `shutdown`.
    [[nodiscard]] Result<> flushed() const noexcept;

    /// Ends the outgoing stream after what was written. Reading goes on.
    void shutdown() noexcept;

    /// Resets the connection at once and drops what is queued.
    void abort() noexcept;

    void set_waker(Waker waker) noexcept;

    [[nodiscard]] TcpState state() const noexcept;
    [[nodiscard]] Endpoint local() const noexcept;
    [[nodiscard]] Endpoint remote() const noexcept;

private:
    friend class TcpAcceptor;

    struct Release {
        detail::Stack* stack;
        void operator()(detail::Connection* connection) const noexcept;
    };

    TcpSocket(detail::Stack& stack, detail::Connection& connection) noexcept;

    std::unique_ptr<detail::Connection, Release> connection_;
};

/// A listening TCP port. Destroying it resets the connections that were not accepted.
class TcpAcceptor {
public:
    /// Listens on every local address. A `port` of 0 picks a random one. Up to `backlog` connections wait to
    /// be accepted; as many may be half-open, and SYN cookies serve the rest.
    [[nodiscard]] static Result<TcpAcceptor> listen(Interface& interface, std::uint16_t port,
                                                    const TcpOptions& options = {},
                                                    std::uint16_t backlog = 32) noexcept;

    /// The connection that has waited longest, or `Error::would_block`.
    [[nodiscard]] Result<TcpSocket> accept() noexcept;

    void set_waker(Waker waker) noexcept;

    [[nodiscard]] std::uint16_t port() const noexcept;

private:
    struct Destroy {
        detail::Stack* stack;
        void operator()(detail::Listener* listener) const noexcept;
    };

    TcpAcceptor(detail::Stack& stack, detail::Listener& listener) noexcept;

    std::unique_ptr<detail::Listener, Destroy> listener_;
};

} // namespace r2::net
