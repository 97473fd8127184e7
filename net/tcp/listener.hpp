#pragma once

#include "tcp/tcp_layer.hpp"

namespace r2::net::detail {

/// A port in the LISTEN state, and the connections that it has made for a socket to accept.
class Listener : public ListNode<Listener> {
public:
    Listener(TcpLayer& layer, std::uint16_t port, const TcpOptions& options, std::uint16_t backlog) noexcept
        : layer_(layer), options_(options), port_(port), backlog_(std::max<std::uint16_t>(backlog, 1)) {}
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener();

    [[nodiscard]] std::uint16_t port() const noexcept { return port_; }

    void set_waker(Waker waker) noexcept { waker_ = waker; }
    void wake() const noexcept { waker_(); }

    [[nodiscard]] Result<Connection*> accept() noexcept;

    /// Takes an intact segment that has no connection, or whose SYN ends the TIME-WAIT of `predecessor`.
    /// Being virtual keeps the passive open out of programs that never listen.
    virtual void receive(const wire::Ipv4Packet& packet, const TcpSegment& segment,
                         Connection* predecessor) noexcept;

    [[nodiscard]] bool has_room() const noexcept { return ready_count_ < backlog_; }

    void on_established(Connection& connection) noexcept {
        Queue::remove(connection);
        --half_open_count_;
        ready_.push_back(connection);
        ++ready_count_;
        wake();
    }

    void on_closed(Connection& connection) noexcept {
        Queue::remove(connection);
        --(connection.state() == TcpState::syn_received ? half_open_count_ : ready_count_);
    }

private:
    using Queue = List<Connection, AwaitsAccept>;

    void receive_syn(const Flow& flow, const TcpSegment& segment, Connection* predecessor) noexcept;
    void receive_ack(const wire::Ipv4Packet& packet, const Flow& flow, const TcpSegment& segment) noexcept;
    Connection* open(const Flow& flow, Seq initial, Seq peer_initial,
                     const TcpHeaderOptions& options) noexcept;

    TcpLayer& layer_;
    TcpOptions options_;
    Waker waker_;
    Queue half_open_;
    Queue ready_;
    /// Cookies are honoured only while some may be out, so a stale ACK cannot revive a connection otherwise.
    Time cookies_valid_until_{};
    std::uint32_t half_open_count_ = 0;
    std::uint32_t ready_count_ = 0;
    std::uint16_t port_;
    std::uint16_t backlog_;
};

} // namespace r2::net::detail
