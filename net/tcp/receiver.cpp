#include "tcp/receiver.hpp"

#include <bit>
#include <new>
#include <utility>

namespace r2::net::detail {

void Receiver::release() noexcept {
    buffer_.release();
    islands_.reset();
    island_count_ = 0;
}

std::uint8_t Receiver::wanted_scale() const noexcept {
    return static_cast<std::uint8_t>(
        std::bit_width(std::min<std::size_t>(buffer_.limit(), window_cap_) >> 16U));
}

void Receiver::start(Seq first, std::uint8_t scale, bool has_sack) noexcept {
    next_ = first;
    scale_ = scale;
    // Linux never sends more at once than half the largest window that it has seen, so it would fill a window
    // of one segment with two. If the link then loses one from this first flight, SACK soon repairs that.
    offered_end_ = first + first_window(has_sack ? std::max(window_cap_, 2U * mss_) : window_cap_);
}

std::uint16_t Receiver::first_window(std::uint32_t cap) const noexcept {
    // A half-open connection has no buffer yet.
    const std::size_t capacity =
        buffer_.capacity() != 0 ? buffer_.capacity() : buffer_.allowance(first_capacity);
    return static_cast<std::uint16_t>(std::min<std::size_t>(capacity, cap));
}

bool Receiver::owes_window_update() const noexcept {
    const std::size_t possible = std::min(window(), std::size_t{0xffff} << scale_);
    const std::size_t gain = possible - std::min<std::size_t>(possible, offered());
    return !is_finished_ && gain >= useful_window() && gain != 0 && (gain >= offered() || gain >= 2U * mss_);
}

// Doubling for each half buffer received keeps ahead of a sender in slow start.
void Receiver::grow() noexcept {
    received_since_growth_ = 0;
    if (buffer_.capacity() < std::size_t{0x1'0000} << scale_) {
        buffer_.grow(2 * buffer_.capacity());
    }
}

bool Receiver::store(Seq sequence, Bytes payload) noexcept {
    const bool is_expected = sequence == next_ && !has_gaps() && payload.size() <= buffer_.space();
    if (sequence < next_) {
        note_duplicate({sequence, next_});
        payload = payload.subspan(std::min<std::size_t>(next_ - sequence, payload.size()));
        sequence = next_;
    }
    const std::size_t offset = sequence - next_;
    if (offset >= buffer_.space() || payload.empty()) {
        return is_expected;
    }
    payload = payload.first(std::min(payload.size(), buffer_.space() - offset));
    if (offset != 0 && !islands_) {
        islands_.reset(new (std::nothrow) SeqRange[max_islands]);
    }
    const SeqRange joined = absorb_islands({sequence, sequence + payload.size()});
    if (offset != 0 && (!islands_ || island_count_ == max_islands)) {
        return false;
    }
    buffer_.write(buffer_.size() + offset, payload);
    if (offset == 0) {
        const std::uint32_t count = joined.end - next_;
        if (count > payload.size() && buffer_.capacity() >= first_capacity) {
            reserve_ = mss_;
        }
        deliver(count);
    } else {
        std::shift_right(islands_.get(), islands_.get() + ++island_count_, 1);
        islands_[0] = joined;
    }
    return is_expected;
}

/// Removes the islands that `range` touches, and returns it extended by them.
SeqRange Receiver::absorb_islands(SeqRange range) noexcept {
    SeqRange joined = range;
    std::uint8_t kept = 0;
    for (const SeqRange island : std::span{islands_.get(), island_count_}) {
        if (island.end < range.begin || range.end < island.begin) {
            islands_[kept++] = island;
            continue;
        }
        if (island.begin <= range.begin && range.end <= island.end) {
            note_duplicate(range);
        }
        joined = {std::min(joined.begin, island.begin), std::max(joined.end, island.end)};
    }
    island_count_ = kept;
    return joined;
}

void Receiver::receive_fin(const TcpSegment& segment) noexcept {
    if (segment.has(TcpSegment::fin)) {
        fin_at_ = segment.sequence + segment.payload.size();
    }
    if (fin_at_ == next_) {
        next_ = next_ + 1;
        is_finished_ = true;
        island_count_ = 0;
    }
    if (fin_at_ < next_) {
        fin_at_.reset();
    }
}

TcpHeaderOptions Receiver::take_sacks() noexcept {
    TcpHeaderOptions options;
    const auto add = [&](SeqRange block) {
        if (options.sack_count != options.sack_blocks.size()) {
            options.sack_blocks[options.sack_count++] = block;
        }
    };
    if (const auto duplicate = std::exchange(duplicate_, std::nullopt)) {
        add(*duplicate);
    }
    // A FIN takes a number too. Reporting it lets the peer resend the data before it without a time-out.
    bool is_fin_apart = fin_at_.has_value();
    for (const SeqRange island : std::span{islands_.get(), island_count_}) {
        const bool ends_in_fin = island.end == fin_at_;
        is_fin_apart = is_fin_apart && !ends_in_fin;
        add({island.begin, island.end + (ends_in_fin ? 1 : 0)});
    }
    if (is_fin_apart) {
        add({*fin_at_, *fin_at_ + 1});
    }
    return options;
}

} // namespace r2::net::detail
