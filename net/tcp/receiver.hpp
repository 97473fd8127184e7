#pragma once

#include <optional>

#include "tcp/flow.hpp"
#include "tcp/stream_buffer.hpp"

namespace r2::net::detail {

/// The incoming half of a connection: puts segments in order, and offers the window.
class Receiver {
public:
    /// `window_cap` bounds the window, whatever room the buffer has.
    Receiver(BufferBudget& budget, std::uint32_t limit, std::uint32_t mss, std::uint32_t window_cap) noexcept
        : buffer_(budget, limit), window_cap_(window_cap), mss_(static_cast<std::uint16_t>(mss)) {}

    [[nodiscard]] bool allocate() noexcept { return buffer_.grow(first_capacity); }
    void release() noexcept;

    /// The smallest scale that can express the largest window.
    [[nodiscard]] std::uint8_t wanted_scale() const noexcept;

    /// `first` is the sequence number after the peer's SYN.
    void start(Seq first, std::uint8_t scale, bool has_sack) noexcept;

    [[nodiscard]] Seq next() const noexcept { return next_; }
    [[nodiscard]] std::uint16_t mss() const noexcept { return mss_; }
    [[nodiscard]] bool is_finished() const noexcept { return is_finished_; }
    [[nodiscard]] bool has_gaps() const noexcept { return island_count_ != 0; }

    /// What is left of the window that the peer was last told.
    [[nodiscard]] std::uint32_t offered() const noexcept {
        return offered_end_ > next_ ? offered_end_ - next_ : 0;
    }

    /// Whether `sequence` is in the window or right after it, where an ACK, a FIN or a probe can be.
    [[nodiscard]] bool is_in_window(Seq sequence) const noexcept {
        return sequence - next_ <= std::max<std::size_t>(buffer_.space(), offered());
    }

    /// RFC 9293, section 3.10.7.4, first check.
    [[nodiscard]] bool is_acceptable(const TcpSegment& segment) const noexcept {
        return is_in_window(segment.sequence) || next_ - segment.sequence < segment.length();
    }

    /// Whether the payload can go straight to its place while it is being checked. If it proves corrupt, it
    /// has then overwritten nothing.
    [[nodiscard]] bool can_stage(const TcpSegment& segment) const noexcept {
        return segment.sequence == next_ && !has_gaps() && segment.payload.size() <= buffer_.space();
    }

    [[nodiscard]] wire::Sum stage(Bytes payload) noexcept {
        return buffer_.write_and_sum(buffer_.size(), payload);
    }

    /// Takes the data and FIN of an acceptable segment. Returns whether all of it was new and next in line.
    bool receive(const TcpSegment& segment, bool is_staged) noexcept {
        const bool is_in_order = is_staged || store(segment.sequence, segment.payload);
        if (is_staged) {
            deliver(segment.payload.size());
        }
        if (segment.has(TcpSegment::fin) || fin_at_) {
            receive_fin(segment);
        }
        return is_in_order;
    }

    /// Has the next ACK report data that came twice (RFC 2883).
    void note_duplicate(SeqRange range) noexcept { duplicate_ = range; }

    [[nodiscard]] bool has_sacks() const noexcept { return has_gaps() || duplicate_ || fin_at_; }

    /// The SACK blocks for an ACK that is about to leave.
    [[nodiscard]] TcpHeaderOptions take_sacks() noexcept;

    [[nodiscard]] std::uint16_t syn_window() const noexcept {
        return first_window(std::max(window_cap_, offered()));
    }

    /// The window field for a segment that is about to leave. Every segment gets it here, so none is
    /// forgotten.
    [[nodiscard]] std::uint16_t offer_window() noexcept {
        const std::size_t field = std::min<std::size_t>(window() >> scale_, 0xffff);
        offered_end_ = next_ + (field << scale_);
        return static_cast<std::uint16_t>(field);
    }

    /// The window field for a segment that offers nothing new.
    [[nodiscard]] std::uint16_t repeat_window() const noexcept {
        return static_cast<std::uint16_t>(offered() >> scale_);
    }

    /// Whether the link takes only one frame at a time, so that an ACK and a reply had better be one.
    [[nodiscard]] bool is_single_file() const noexcept { return window_cap_ <= mss_; }

    /// Offers the room that has been held back since the path first lost a segment.
    ///
    /// A sender learns that a retransmission was lost only from the fate of later segments. If it has filled
    /// the window it can send none, and would wait for its time-out.
    void release_reserve() noexcept { reserve_ = 0; }

    /// Whether reading has opened the window by enough to tell the peer.
    [[nodiscard]] bool owes_window_update() const noexcept;

    [[nodiscard]] const ByteRing& data() const noexcept { return buffer_; }
    void consume(std::size_t count) noexcept { buffer_.drop(count); }

private:
    /// Lets the first flight through, which grows it for the second. More would starve senders of the budget.
    static constexpr std::size_t first_capacity = std::size_t{16} * 1024;
    static constexpr std::uint8_t max_islands = 48;

    /// The least window worth offering: RFC 9293, section 3.8.6.2.2.
    [[nodiscard]] std::size_t useful_window() const noexcept {
        return std::min<std::size_t>(buffer_.capacity() / 2, mss_);
    }

    [[nodiscard]] std::size_t window() const noexcept {
        const std::size_t unreserved = buffer_.space() - std::min<std::size_t>(buffer_.space(), reserve_);
        const std::size_t room = std::min<std::size_t>(unreserved, window_cap_);
        const std::size_t promised = std::min<std::size_t>(offered(), buffer_.space());
        return room >= useful_window() ? std::max(room, promised) : promised;
    }

    void deliver(std::size_t count) noexcept {
        buffer_.commit(count);
        next_ = next_ + count;
        received_since_growth_ += static_cast<std::uint32_t>(count);
        if (received_since_growth_ >= buffer_.capacity() / 2) {
            grow();
        }
    }

    [[nodiscard]] std::uint16_t first_window(std::uint32_t cap) const noexcept;
    void grow() noexcept;
    bool store(Seq sequence, Bytes payload) noexcept;
    [[nodiscard]] SeqRange absorb_islands(SeqRange range) noexcept;
    void receive_fin(const TcpSegment& segment) noexcept;

    StreamBuffer buffer_;
    Seq next_;
    Seq offered_end_;
    std::uint32_t window_cap_;
    std::uint32_t received_since_growth_ = 0;
    /// Data beyond a gap, most recently changed first, as SACK blocks are listed.
    HeapArray<SeqRange> islands_;
    std::optional<SeqRange> duplicate_;
    /// A FIN that has overtaken data.
    std::optional<Seq> fin_at_;
    std::uint16_t mss_;
    std::uint16_t reserve_ = 0;
    std::uint8_t island_count_ = 0;
    std::uint8_t scale_ = 0;
    bool is_finished_ = false;
};

} // namespace r2::net::detail
