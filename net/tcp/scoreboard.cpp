#include "tcp/scoreboard.hpp"

#include <new>
#include <ranges>

namespace r2::net::detail {

[[gnu::cold]] bool Scoreboard::grow() noexcept {
    const std::uint32_t capacity = std::max(2 * capacity_, 8U);
    HeapArray<Entry> entries{new (std::nothrow) Entry[capacity]};
    if (!entries) {
        return false;
    }
    for (std::uint32_t index = 0; index != count_; ++index) {
        entries[index] = at(index);
    }
    entries_ = std::move(entries);
    capacity_ = capacity;
    head_ = 0;
    return true;
}

std::uint32_t Scoreboard::add(Seq begin, std::uint32_t length, std::uint32_t count, Time now,
                              std::size_t limit) noexcept {
    while (count_ + count > capacity_ && capacity_ < limit && grow()) {
    }
    count = std::min(count, capacity_ - count_);
    Entry entry{begin, low_bits(now), serial_, static_cast<std::uint16_t>(length), Fate::in_flight, false};
    for (std::uint32_t index = count_; index != count_ + count; ++index) {
        entry.serial = entry.serial + 1;
        at(index) = entry;
        entry.begin = entry.end();
    }
    serial_ = entry.serial;
    count_ += count;
    bytes_[index_of(Fate::in_flight)] += length * count;
    return count;
}

void Scoreboard::record_retransmission(Entry& entry, Time now) noexcept {
    set_fate(entry, Fate::in_flight);
    entry.serial = serial_ = serial_ + 1;
    entry.sent_at = low_bits(now);
    entry.was_retransmitted = true;
}

void Scoreboard::acknowledge(Seq up_to, Feedback& feedback) noexcept {
    search_from_ = 0;
    while (count_ != 0) {
        Entry& entry = oldest();
        const std::uint32_t covered = std::min<std::uint32_t>(up_to - entry.begin, entry.length);
        bytes_[index_of(entry.fate)] -= covered;
        if (covered != entry.length) {
            entry.begin = up_to;
            entry.length = static_cast<std::uint16_t>(entry.length - covered);
            return;
        }
        if (entry.fate != Fate::sacked) {
            note_delivery(entry, feedback);
        }
        ++head_;
        --count_;
    }
}

[[gnu::cold]] void Scoreboard::acknowledge_selectively(SeqRange block, Feedback& feedback) noexcept {
    const auto indices = std::views::iota(0U, count_);
    const auto is_before = [&](std::uint32_t index) { return at(index).begin < block.begin; };
    for (std::uint32_t index = *std::ranges::partition_point(indices, is_before);
         index != count_ && at(index).end() <= block.end; ++index) {
        if (Entry& entry = at(index); entry.fate != Fate::sacked) {
            note_delivery(entry, feedback);
            set_fate(entry, Fate::sacked);
        }
    }
}

// Section 6.2, steps 2 and 3.
void Scoreboard::note_delivery(const Entry& entry, Feedback& feedback) noexcept {
    const std::uint32_t rtt = low_bits(feedback.now) - entry.sent_at;
    if (entry.was_retransmitted) {
        feedback.covers_retransmission = true;
        if (Time{rtt} < feedback.min_rtt) {
            return; // Too soon: it was the earlier copy that arrived.
        }
    } else if (entry.fate == Fate::in_flight) {
        feedback.rtt = std::min(Time{rtt}, feedback.rtt.value_or(never));
        has_seen_reordering_ =
            has_seen_reordering_ || (sacked_bytes() != 0 && entry.serial < feedback.delivered_before);
    }
    if (entry.serial > delivered_serial_) {
        delivered_serial_ = entry.serial;
        delivered_rtt_ = rtt;
    }
}

// Section 6.2, step 5.
Time Scoreboard::detect_losses(Time now, Time reordering_window) noexcept {
    Time next_check = never;
    for (std::uint32_t index = 0; index != count_; ++index) {
        const Entry& entry = at(index);
        if (entry.serial >= delivered_serial_) {
            if (!entry.was_retransmitted) {
                break; // All that follow were sent later still.
            }
        } else if (entry.fate == Fate::in_flight) {
            const Time age{low_bits(now) - entry.sent_at};
            const Time patience = Time{delivered_rtt_} + reordering_window - age;
            if (patience <= Time::zero()) {
                mark_lost(index);
            } else {
                next_check = std::min(next_check, now + patience);
            }
        }
    }
    return next_check;
}

[[gnu::cold]] void Scoreboard::mark_oldest_lost() noexcept {
    if (!empty() && !oldest().was_retransmitted) {
        mark_lost(0);
    }
}

[[gnu::cold]] void Scoreboard::mark_all_lost() noexcept {
    for (std::uint32_t index = 0; index != count_; ++index) {
        mark_lost(index);
    }
}

Scoreboard::Entry& Scoreboard::first_lost() noexcept {
    while (at(search_from_).fate != Fate::lost) {
        ++search_from_;
    }
    return at(search_from_);
}

Scoreboard::Entry& Scoreboard::last_unsacked() noexcept {
    std::uint32_t index = count_ - 1;
    while (index != 0 && at(index).fate == Fate::sacked) {
        --index;
    }
    return at(index);
}

void Scoreboard::set_fate(Entry& entry, Fate fate) noexcept {
    bytes_[index_of(entry.fate)] -= entry.length;
    bytes_[index_of(fate)] += entry.length;
    entry.fate = fate;
}

void Scoreboard::mark_lost(std::uint32_t index) noexcept {
    set_fate(at(index), Fate::lost);
    search_from_ = std::min(search_from_, index);
}

} // namespace r2::net::detail
