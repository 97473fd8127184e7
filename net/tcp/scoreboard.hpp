#pragma once

#include <optional>

#include <r2/net/interface.hpp>

#include "ip/byte_ring.hpp"
#include "tcp/flow.hpp"

namespace r2::net::detail {

/// The segments that are sent and not yet acknowledged, and which of them are lost (RACK, RFC 8985).
class Scoreboard {
public:
    enum class Fate : std::uint8_t { in_flight, sacked, lost };

    struct Entry {
        Seq begin;
        /// The low bits of the time.
        std::uint32_t sent_at;
        /// Orders transmissions exactly, which a clock with steps of up to 10 ms cannot.
        Seq serial;
        std::uint16_t length;
        Fate fate;
        bool was_retransmitted;

        [[nodiscard]] Seq end() const noexcept { return begin + length; }
    };

    /// What an ACK says about the path.
    struct Feedback {
        Time now;
        Time min_rtt;
        /// The latest transmission known to have arrived before it. Its own blocks come in no useful order.
        Seq delivered_before;
        /// Of the latest segment that it covers and that was sent only once.
        std::optional<Time> rtt{};
        bool covers_retransmission = false;
    };

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] std::uint32_t sacked_bytes() const noexcept { return bytes_[index_of(Fate::sacked)]; }
    [[nodiscard]] std::uint32_t lost_bytes() const noexcept { return bytes_[index_of(Fate::lost)]; }

    /// The bytes that are believed to be on their way: RFC 6675's pipe.
    [[nodiscard]] std::uint32_t bytes_in_flight() const noexcept { return bytes_[index_of(Fate::in_flight)]; }

    [[nodiscard]] bool has_seen_reordering() const noexcept { return has_seen_reordering_; }

    [[nodiscard]] bool allocate() noexcept { return capacity_ != 0 || grow(); }

    /// Forgets everything and frees the memory.
    void release() noexcept { *this = {}; }

    /// Adds up to `count` segments of one length, as far as memory and `limit` entries allow, and counts
    /// them.
    std::uint32_t add(Seq begin, std::uint32_t length, std::uint32_t count, Time now,
                      std::size_t limit) noexcept;

    void record_retransmission(Entry& entry, Time now) noexcept;

    [[nodiscard]] Feedback begin_ack(Time now, Time min_rtt) const noexcept {
        return {now, min_rtt, delivered_serial_};
    }
    void acknowledge(Seq up_to, Feedback& feedback) noexcept;
    void acknowledge_selectively(SeqRange block, Feedback& feedback) noexcept;

    /// Marks what was sent before a delivered segment and is `reordering_window` overdue. Returns when the
    /// next one will be.
    Time detect_losses(Time now, Time reordering_window) noexcept;

    /// Marks the oldest segment, unless it has been retransmitted.
    void mark_oldest_lost() noexcept;

    /// After a time-out nothing is trusted, since a receiver may drop what it has SACKed (RFC 2018, section
    /// 8).
    void mark_all_lost() noexcept;

    [[nodiscard]] Entry& oldest() noexcept { return at(0); }

    /// Requires that `lost_bytes()` is not zero.
    [[nodiscard]] Entry& first_lost() noexcept;

    /// The oldest one if all are SACKed.
    [[nodiscard]] Entry& last_unsacked() noexcept;

private:
    static constexpr std::size_t index_of(Fate fate) noexcept { return static_cast<std::size_t>(fate); }
    static std::uint32_t low_bits(Time time) noexcept { return static_cast<std::uint32_t>(time.count()); }

    [[nodiscard]] Entry& at(std::uint32_t index) noexcept {
        return entries_[(head_ + index) & (capacity_ - 1)];
    }

    [[nodiscard]] bool grow() noexcept;
    void set_fate(Entry& entry, Fate fate) noexcept;
    void mark_lost(std::uint32_t index) noexcept;
    void note_delivery(const Entry& entry, Feedback& feedback) noexcept;

    HeapArray<Entry> entries_;
    std::uint32_t capacity_ = 0;
    std::uint32_t head_ = 0;
    std::uint32_t count_ = 0;
    /// No entry before this index is lost.
    std::uint32_t search_from_ = 0;
    std::array<std::uint32_t, 3> bytes_{};
    Seq serial_;
    /// The latest transmission that is known to have arrived, and its round trip.
    Seq delivered_serial_;
    std::uint32_t delivered_rtt_ = 0;
    bool has_seen_reordering_ = false;
};

} // namespace r2::net::detail
