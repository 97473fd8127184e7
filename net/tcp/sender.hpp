#pragma once

#include <optional>

#include <r2/net/tcp_socket.hpp>

#include "tcp/cubic.hpp"
#include "tcp/rtt_estimator.hpp"
#include "tcp/scoreboard.hpp"
#include "tcp/stream_buffer.hpp"

namespace r2::net::detail {

/// The duplicate ACKs that make a sender resend (RFC 5681, section 3.2).
inline constexpr std::uint32_t duplicate_threshold = 3;

/// The outgoing half of a connection: decides what to send, and what to send again.
class Sender {
public:
    /// Sequence space to put on the wire, in as many segments as it takes. An empty one asks the peer for its
    /// window.
    struct Transmission {
        Seq begin{};
        std::uint32_t length = 0;
    };

    /// What the handshake has settled.
    struct Terms {
        std::uint16_t mss = 0;
        std::uint8_t window_scale = 0;
        bool has_sack = false;
    };

    /// `first` is the sequence number after the SYN.
    Sender(BufferBudget& budget, const TcpOptions& options, Seq first) noexcept
        : buffer_(budget, options.send_buffer), unacknowledged_(first), next_(first), nagle_(options.nagle) {}

    /// Takes the memory without which it could not make progress.
    [[nodiscard]] bool allocate() noexcept { return buffer_.grow(0) && scoreboard_.allocate(); }
    void release() noexcept;

    /// Begins to send, within the window of the segment that completed the handshake.
    void start(const Terms& terms, const TcpSegment& segment) noexcept;

    [[nodiscard]] RttEstimator& rtt() noexcept { return rtt_; }
    [[nodiscard]] std::uint32_t mss() const noexcept { return terms_.mss; }
    [[nodiscard]] Seq unacknowledged() const noexcept { return unacknowledged_; }
    [[nodiscard]] Seq next() const noexcept { return next_; }
    [[nodiscard]] std::uint32_t flight() const noexcept { return next_ - unacknowledged_; }
    [[nodiscard]] bool is_window_closed() const noexcept { return window_ == 0; }

    /// The number after the last byte written, which the FIN takes.
    [[nodiscard]] Seq data_end() const noexcept { return unacknowledged_ + buffer_.size(); }

    /// The sequence number for a segment without data: never beyond a window that has shrunk.
    [[nodiscard]] Seq acceptable_sequence() const noexcept {
        return unacknowledged_ + std::min(flight(), window_);
    }

    [[nodiscard]] bool has_data() const noexcept { return !buffer_.empty(); }
    [[nodiscard]] bool is_finished() const noexcept { return fin_ != Fin::unwanted; }
    [[nodiscard]] bool is_fin_acknowledged() const noexcept { return fin_ == Fin::acknowledged; }
    [[nodiscard]] bool is_flushed() const noexcept {
        return !has_data() && (!is_finished() || is_fin_acknowledged());
    }

    /// Returns how much of `data` fitted.
    std::size_t write(Bytes data) noexcept;

    /// Queues the FIN.
    void finish() noexcept { fin_ = std::max(fin_, Fin::queued); }

    /// RFC 5961, section 5.2: neither for unsent data nor older than any window.
    [[nodiscard]] bool is_plausible(Seq acknowledgement) const noexcept {
        return next_ - acknowledgement <= flight() + max_window_;
    }

    /// Takes in a plausible ACK, and returns whether it acknowledged anything new.
    bool receive_ack(const TcpSegment& segment, Time now) noexcept {
        if (flight() != 0 || !segment.options.empty()) {
            return process_ack(segment, now);
        }
        update_window(segment, now);
        return false;
    }

    /// What to send now. It counts as sent.
    [[nodiscard]] std::optional<Transmission> transmit(Time now) noexcept;

    [[nodiscard]] wire::Sum copy(Seq begin, std::span<std::byte> to) const noexcept {
        return buffer_.read_and_sum(begin - unacknowledged_, to);
    }

    /// Resends in smaller segments from now on.
    void reduce_mss(std::uint16_t mss) noexcept;

    void run_timers(Time now) noexcept;

    [[nodiscard]] Time next_deadline() const noexcept {
        return std::min({timeout_at_, probe_at_, recheck_at_});
    }

private:
    enum class Fin : std::uint8_t { unwanted, queued, sent, acknowledged };
    enum class Recovery : std::uint8_t { none, fast, after_timeout };

    /// A transmission that a timer or a loss has earned, whatever the congestion window says.
    enum class Urge : std::uint8_t { none, retransmit, probe_tail, probe_window };

    bool process_ack(const TcpSegment& segment, Time now) noexcept;
    void update_window(const TcpSegment& segment, Time now) noexcept;
    void advance(Seq acknowledgement) noexcept;
    bool read_sacks(const TcpSegment& segment, Scoreboard::Feedback& feedback) noexcept;
    void note_needless_retransmission() noexcept;
    void settle_tail_probe(Seq acknowledgement, bool was_needless) noexcept;
    void count_duplicate_acks(std::uint32_t acknowledged, bool is_duplicate) noexcept;
    void detect_losses(Time now) noexcept;
    void begin_recovery(Recovery kind) noexcept;
    void restart_timers(Time now) noexcept;
    void arm_probe(Time now) noexcept;

    [[nodiscard]] std::optional<Transmission> transmit_urgently(Urge urge, Time now) noexcept;
    [[nodiscard]] std::optional<Transmission> transmit_new(Time now, bool is_urgent) noexcept;
    [[nodiscard]] Transmission retransmit(Scoreboard::Entry& entry, Time now) noexcept;
    [[nodiscard]] bool is_worth_sending(std::uint32_t length, std::uint32_t unsent) const noexcept;
    [[nodiscard]] std::uint32_t pipe() const noexcept;

    StreamBuffer buffer_;
    Scoreboard scoreboard_;
    RttEstimator rtt_;
    Cubic congestion_;
    Terms terms_;

    Seq unacknowledged_;
    Seq next_;
    std::uint32_t window_ = 0;
    std::uint32_t max_window_ = 0;
    /// Of the segment that last set the window.
    Seq window_sequence_;
    Seq window_acknowledgement_;

    /// Recovery lasts until this is acknowledged.
    Seq recovery_end_;
    /// Retransmissions since the window was last reduced that the peer has not reported as duplicates.
    std::uint32_t doubtful_retransmissions_ = 0;
    /// Where the flight ended when a tail-loss probe resent data, until it is known whether that was needed.
    std::optional<Seq> probed_end_;
    /// Each stands for a segment that has reached a peer without SACK.
    std::uint32_t duplicate_acks_ = 0;

    /// Retransmits if there is a flight, and otherwise probes a window that is too small.
    Time timeout_at_ = never;
    Time probe_at_ = never;
    Time recheck_at_ = never;
    Time last_sent_at_{};

    std::uint8_t backoffs_ = 0;
    std::uint8_t probes_sent_ = 0;
    /// The reordering window, in quarters of the shortest round trip.
    std::uint8_t reordering_quarters_ = 1;
    Fin fin_ = Fin::unwanted;
    Recovery recovery_ = Recovery::none;
    Urge urge_ = Urge::none;
    bool nagle_;
};

} // namespace r2::net::detail
