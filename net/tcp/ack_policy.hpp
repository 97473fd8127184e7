#pragma once

#include <algorithm>

#include <r2/net/interface.hpp>

namespace r2::net::detail {

/// Decides when received data is acknowledged (RFC 9293, section 3.8.6.3, and RFC 5681, section 4.2).
///
/// Data is normally acknowledged by the next poll, once for all the frames that came together. The ACK waits
/// longer only in a dialogue, where the reply is likely to carry it.
class AckPolicy {
public:
    /// Notes a segment that came in order, and returns whether its ACK cannot wait for the poll.
    [[nodiscard]] bool on_data(Time now, bool may_delay) noexcept {
        last_data_at_ = now;
        repeat_at_ = never;
        ++unacknowledged_;
        due_at_ = may_delay && is_dialogue_ && unacknowledged_ == 1 ? std::min(due_at_, now + delay) : now;
        if (wary_for_ != 0) {
            --wary_for_;
            return unacknowledged_ >= 2;
        }
        return unacknowledged_ >= max_batch;
    }

    /// On a path that loses frames, one ACK for a whole flight is too easily lost.
    void on_disorder() noexcept { wary_for_ = 255; }

    void on_data_sent(Time now) noexcept { is_dialogue_ = is_dialogue_ || now - delay < last_data_at_; }

    void on_ack_sent() noexcept {
        unacknowledged_ = 0;
        due_at_ = never;
    }

    /// Asks for an ACK by the next poll.
    void request() noexcept { due_at_ = Time::zero(); }

    [[nodiscard]] bool is_pending() const noexcept { return due_at_ != never; }

    /// Asks for one more ACK at `time` unless data comes first, for a peer that may be stuck without it.
    void repeat_at(Time time) noexcept { repeat_at_ = time; }

    [[nodiscard]] bool take_repeat(Time now) noexcept {
        const bool is_due = repeat_at_ <= now;
        if (is_due) {
            repeat_at_ = never;
        }
        return is_due;
    }

    /// Whether an ACK has to leave without data.
    [[nodiscard]] bool is_due(Time now) noexcept {
        if (due_at_ == last_data_at_ + delay && due_at_ <= now) {
            is_dialogue_ = false; // No reply came.
        }
        return due_at_ <= now;
    }

    [[nodiscard]] Time next_deadline() const noexcept { return std::min(due_at_, repeat_at_); }

    /// Whether an ACK for an unacceptable segment may leave. The limit (RFC 5961, section 7) also ends an
    /// exchange in which each side rejects the other's ACKs.
    [[nodiscard]] bool may_challenge(Time now) noexcept {
        if (now >= challenges_renewed_at_) {
            challenges_renewed_at_ = now + std::chrono::seconds{1};
            challenges_left_ = 10;
        }
        if (challenges_left_ == 0) {
            return false;
        }
        --challenges_left_;
        return true;
    }

private:
    static constexpr Time delay{20};
    static constexpr std::uint8_t max_batch = 32;

    Time due_at_ = never;
    Time repeat_at_ = never;
    Time last_data_at_ = -delay;
    Time challenges_renewed_at_{};
    std::uint8_t challenges_left_ = 0;
    std::uint8_t unacknowledged_ = 0;
    /// For how many more segments every second one is acknowledged at once.
    std::uint8_t wary_for_ = 32;
    bool is_dialogue_ = false;
};

} // namespace r2::net::detail
