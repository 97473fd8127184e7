#pragma once

#include <memory>

#include "tcp/connection_table.hpp"

namespace r2::net::detail {

/// All TCP connections and listeners of an interface. A poll visits only those with work to do.
class TcpLayer {
public:
    explicit TcpLayer(IpLayer& ip) noexcept
        : ip_(ip), budget_{ip.options().buffer_memory}, table_(ip.secret().random()) {}
    TcpLayer(const TcpLayer&) = delete;
    TcpLayer& operator=(const TcpLayer&) = delete;
    ~TcpLayer() { poll(); }

    [[nodiscard]] IpLayer& ip() const noexcept { return ip_; }
    [[nodiscard]] BufferBudget& budget() noexcept { return budget_; }

    [[nodiscard]] static std::uint16_t mss_for(std::uint16_t mtu) noexcept {
        return static_cast<std::uint16_t>(mtu - wire::Ipv4Header::size - TcpSegment::header_size);
    }

    [[nodiscard]] std::uint16_t mss() const noexcept { return mss_for(ip_.options().mtu); }

    // ---- For the stack ----

    /// Returns false for an intact segment that nobody here wants.
    [[nodiscard]] bool receive(const wire::Ipv4Packet& packet) noexcept;

    void poll() noexcept;

    [[nodiscard]] Time next_deadline() const noexcept {
        return awaiting_poll_.empty() ? timers_.next_deadline() : Time::zero();
    }

    [[nodiscard]] Connection* find(const Flow& flow) const noexcept { return table_.find(flow); }
    [[nodiscard]] bool uses_port(std::uint16_t port) const noexcept;
    [[nodiscard]] bool is_draining() const noexcept { return draining_ != 0; }

    /// Fails the connections whose local address is no longer ours.
    void drop_foreign_connections() noexcept;

    void shut_down() noexcept;

    // ---- For sockets and listeners ----

    [[nodiscard]] Result<Connection*> connect(Endpoint remote, const TcpOptions& options,
                                              std::uint16_t local_port) noexcept;

    [[nodiscard]] Listener* find_listener(std::uint16_t port) const noexcept;
    void add_listener(Listener& listener) noexcept;

    /// RFC 6528.
    [[nodiscard]] Seq initial_sequence(const Flow& flow) const noexcept;

    [[nodiscard]] bool is_full() const noexcept { return table_.size() >= ip_.options().max_connections; }

    /// If the table is full, closes the oldest connection that is half-open or in TIME-WAIT, or only in the
    /// `expendable` state. Returns whether there is room now.
    [[nodiscard]] bool make_room(std::optional<TcpState> expendable = std::nullopt) noexcept;

    /// Takes over a connection that has started to open.
    Connection& add(std::unique_ptr<Connection> connection) noexcept;

    // ---- For connections ----

    void schedule(Connection& connection) noexcept { awaiting_poll_.push_back(connection); }
    void mark_expendable(Connection& connection) noexcept { expendable_.push_back(connection); }
    void count_draining(int change) noexcept { draining_ += change; }

    /// Forgets a connection that has closed.
    void retire(Connection& connection) noexcept;

    /// Sends a segment without payload.
    void send(const Flow& flow, TcpSegment segment) noexcept;

    /// Answers with a reset (RFC 9293, section 3.10.7.1).
    void refuse(const Flow& flow, const TcpSegment& segment) noexcept;

private:
    IpLayer& ip_;
    BufferBudget budget_;
    TimerQueue timers_;
    List<Connection, AwaitsPoll> awaiting_poll_;
    List<Connection, Expendable> expendable_;
    List<Listener> listeners_;
    int draining_ = 0;
    ConnectionTable table_;
};

} // namespace r2::net::detail
