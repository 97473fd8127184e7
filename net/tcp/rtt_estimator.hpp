#pragma once

#include <algorithm>
#include <cstdlib>

#include <r2/net/interface.hpp>

namespace r2::net::detail {

/// The round-trip time and the time-outs that follow from it (RFC 6298).
class RttEstimator {
public:
    static constexpr Time initial_timeout{1000};
    static constexpr Time max_timeout{60'000};

    void add_sample(Time sample) noexcept {
        const auto milliseconds = static_cast<std::int32_t>(std::min(sample, max_timeout).count());
        const std::int32_t scaled = milliseconds * scale;
        if (has_sample()) {
            variation_ += (std::abs(smoothed_ - scaled) - variation_) / 4;
            smoothed_ += (scaled - smoothed_) / 8;
            minimum_ = std::min(minimum_, milliseconds);
        } else {
            variation_ = scaled / 2;
            smoothed_ = scaled;
            minimum_ = milliseconds;
        }
    }

    [[nodiscard]] bool has_sample() const noexcept { return minimum_ >= 0; }
    [[nodiscard]] Time smoothed() const noexcept { return Time{smoothed_ / scale}; }
    [[nodiscard]] Time minimum() const noexcept { return Time{std::max(minimum_, 0)}; }

    /// The retransmission time-out after it has expired `backoffs` times in a row.
    [[nodiscard]] Time timeout(unsigned backoffs) const noexcept {
        // The RFC's floor of a second is replaced by a margin that outlasts a delayed ACK, as in Linux.
        constexpr Time min_margin{200};
        const Time base =
            has_sample() ? smoothed() + std::max(Time{4 * variation_ / scale}, min_margin) : initial_timeout;
        return std::min(base * (1U << std::min(backoffs, 9U)), max_timeout);
    }

    /// How long silence lasts before a tail-loss probe (RFC 8985, section 7.2).
    [[nodiscard]] Time probe_timeout() const noexcept {
        constexpr Time clock_slack{2};
        return has_sample() ? Time{std::max(2 * smoothed_, smoothed_ + 4 * variation_) / scale} + clock_slack
                            : initial_timeout;
    }

private:
    /// Fixed point, since round trips are often about as short as the clock's step.
    static constexpr std::int32_t scale = 256;

    std::int32_t smoothed_ = 0;
    std::int32_t variation_ = 0;
    std::int32_t minimum_ = -1;
};

} // namespace r2::net::detail
