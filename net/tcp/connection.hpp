#pragma once

#include <r2/net/tcp_socket.hpp>

#include "ip/ip_layer.hpp"
#include "ip/list.hpp"
#include "tcp/ack_policy.hpp"
#include "tcp/receiver.hpp"
#include "tcp/sender.hpp"
#include "tcp/timer_queue.hpp"

namespace r2::net::detail {

class TcpLayer;

// The lists that a connection can be in.
struct AwaitsPoll;
struct Expendable;
struct AwaitsAccept;

/// One TCP connection: the state machine of RFC 9293 around a `Sender` and a `Receiver`.
///
/// The layer owns it. It is deleted by the first poll at which it is closed and has no socket.
class Connection : public Timer,
                   public ListNode<AwaitsPoll>,
                   public ListNode<Expendable>,
                   public ListNode<AwaitsAccept> {
public:
    Connection(TcpLayer& layer, const Flow& flow, const TcpOptions& options, Seq initial) noexcept;

    [[nodiscard]] const Flow& flow() const noexcept { return flow_; }
    [[nodiscard]] TcpState state() const noexcept { return state_; }
    [[nodiscard]] Listener* listener() const noexcept { return listener_; }
    [[nodiscard]] bool is_finished() const noexcept { return state_ == TcpState::closed && !has_socket_; }

    // ---- Opening and closing: connection.cpp ----

    /// Starts an active open for a socket. Fails without memory.
    [[nodiscard]] bool connect() noexcept;

    /// Starts a passive open, for a SYN with this sequence number and these options.
    void answer(Listener* listener, Seq sequence, const TcpHeaderOptions& options) noexcept;

    /// Passes from the listener to a socket.
    void adopt() noexcept;

    /// The socket is gone.
    void orphan() noexcept;

    /// Closes, with a reset if the peer may still think otherwise.
    void abort(Error error) noexcept;

    /// Closes without a word to the peer.
    void close(std::optional<Error> error) noexcept;

    /// Whether this SYN may end TIME-WAIT and open a new connection (RFC 1122, section 4.2.2.13).
    [[nodiscard]] bool is_superseded_by(const TcpSegment& segment) const noexcept;

    /// An initial sequence number for the next connection of this flow, beyond all of this one's.
    [[nodiscard]] Seq successor_sequence() const noexcept { return sender_.next() + 0x1'0000; }

    // ---- The socket's operations: connection.cpp ----

    [[nodiscard]] Result<> connected() const noexcept;
    [[nodiscard]] Result<> flushed() const noexcept;
    [[nodiscard]] Result<Bytes> peek() const noexcept;
    [[nodiscard]] Result<std::size_t> read(std::span<std::byte> buffer) noexcept;
    void consume(std::size_t count) noexcept;
    [[nodiscard]] Result<std::size_t> write(Bytes data) noexcept;
    void shutdown() noexcept;
    void set_waker(Waker waker) noexcept { waker_ = waker; }

    // ---- Segments in: connection_input.cpp ----

    /// Takes a segment whose checksum has not been checked yet.
    void receive(const wire::Ipv4Packet& packet, const TcpSegment& segment) noexcept;

    // ICMP errors about the segment with this sequence number.
    void report_undelivered(Seq sequence, Error error) noexcept;
    void reduce_path_mtu(Seq sequence, std::uint16_t mtu) noexcept;

    // ---- Segments out: connection_output.cpp ----

    /// Runs the timers and sends what is due. Returns false if it paused for the loopback queue.
    [[nodiscard]] bool poll() noexcept;

    [[nodiscard]] Time next_deadline() const noexcept;

    void send_syn() noexcept;

private:
    friend class ConnectionTable;

    [[nodiscard]] Time now() const noexcept { return ip_.now(); }
    [[nodiscard]] bool is_opening() const noexcept {
        return state_ == TcpState::syn_sent || state_ == TcpState::syn_received;
    }
    [[nodiscard]] bool is_orphan() const noexcept { return !has_socket_ && listener_ == nullptr; }
    [[nodiscard]] Seq initial_sequence() const noexcept { return sender_.unacknowledged() - 1; }

    /// By when the peer's reaction to an ACK sent now is overdue.
    [[nodiscard]] Time repeat_time() noexcept { return now() + sender_.rtt().probe_timeout(); }

    void negotiate(Seq sequence, const TcpHeaderOptions& options) noexcept;
    [[nodiscard]] bool establish(const TcpSegment& segment) noexcept;
    void follow_fins() noexcept;
    void set_state(TcpState state) noexcept;
    void update_draining() noexcept;
    void discard_unread() noexcept;

    void receive_in_syn_sent(const TcpSegment& segment) noexcept;
    [[nodiscard]] bool screen(const TcpSegment& segment) noexcept;
    [[nodiscard]] bool receive_in_syn_received(const TcpSegment& segment) noexcept;
    void receive_reset(const TcpSegment& segment) noexcept;
    void reject(const TcpSegment& segment) noexcept;
    void receive_ack(const TcpSegment& segment) noexcept;
    void receive_data(const TcpSegment& segment, bool is_staged) noexcept;
    [[nodiscard]] bool is_in_flight(Seq sequence) const noexcept;

    void run_state_timer() noexcept;
    void restart_keep_alive() noexcept;
    void expect_answer() noexcept;
    void send(Sender::Transmission transmission, bool is_last) noexcept;
    void send_ack() noexcept;
    void challenge() noexcept;
    void send_segment(Seq sequence, unsigned flags, Bytes options = {}) noexcept;

    /// The header of a segment that is about to leave, without its window. Its ACK counts as sent.
    [[nodiscard]] TcpSegment next_segment(Seq sequence, unsigned flags) noexcept;

    TcpLayer& layer_;
    IpLayer& ip_;
    Flow flow_;
    Connection* next_in_bucket_ = nullptr;
    /// Set from the SYN until the connection is accepted.
    Listener* listener_ = nullptr;
    Waker waker_;

    Sender sender_;
    Receiver receiver_;
    AckPolicy acks_;
    Sender::Terms terms_;

    Time timeout_;
    Time keep_alive_;
    /// When the peer's silence becomes a failure.
    Time give_up_at_ = never;
    /// The next SYN or keep-alive probe, or the end of TIME-WAIT or of an orphan's FIN-WAIT-2.
    Time state_timer_ = Time::zero();
    Time syn_sent_at_{};

    std::optional<Error> error_;
    /// What ICMP last said, which explains a time-out better (RFC 1122, section 4.2.3.9).
    Error timeout_cause_ = Error::timed_out;
    TcpState state_ = TcpState::closed;
    std::uint8_t syns_sent_ = 0;
    bool has_window_scale_ = true;
    bool has_socket_ = false;
    bool was_established_ = false;
    bool was_flushed_ = false;
    bool is_draining_ = false;
    bool has_discarded_data_ = false;
    bool has_reopened_window_ = false;
};

} // namespace r2::net::detail
