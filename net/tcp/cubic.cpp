#include "tcp/cubic.hpp"

namespace r2::net::detail {
namespace {

/// The cubed milliseconds in which the curve moves by one segment: 1e9 / C, with C = 0.4.
constexpr std::int64_t cubed_time_per_segment = 2'500'000'000;

/// Keeps the cube, times the segment size, within 64 bits.
constexpr Time max_distance{100'000};

std::int64_t cube_root(std::int64_t value) noexcept {
    std::uint64_t root = 0;
    for (std::uint64_t bit = 1U << 19U; bit != 0; bit /= 2) {
        if (const std::uint64_t next = root + bit; next * next * next <= static_cast<std::uint64_t>(value)) {
            root = next;
        }
    }
    return static_cast<std::int64_t>(root);
}

std::uint32_t percent(std::uint32_t value, std::uint64_t share) noexcept {
    return static_cast<std::uint32_t>(value * share / 100);
}

} // namespace

void Cubic::on_loss() noexcept {
    prior_window_ = window_;
    prior_threshold_ = threshold_;
    const std::uint32_t used = std::min(window_, std::max(peak_flight_, initial_segments * mss_));
    // Section 4.7: a flow that loses below its last plateau leaves room for others.
    plateau_ = used < plateau_ ? percent(used, 85) : used;
    window_ = threshold_ = std::max(percent(used, 70), 2 * mss_);
    plateau_time_ = never;
    peak_flight_ = window_;
}

void Cubic::on_timeout(bool is_new_loss) noexcept {
    if (is_new_loss) {
        on_loss();
    }
    plateau_ = 0;
    plateau_time_ = never;
    window_ = mss_;
}

void Cubic::undo() noexcept {
    window_ = std::max(window_, prior_window_);
    threshold_ = std::max(threshold_, prior_threshold_);
    plateau_time_ = never;
}

void Cubic::restart_after_idle() noexcept {
    window_ = std::min(window_, initial_segments * mss_);
    plateau_time_ = never;
    peak_flight_ = 0;
}

void Cubic::avoid_congestion(std::uint32_t bytes, Time now, Time rtt) noexcept {
    if (plateau_time_ == never) {
        plateau_ = std::max(plateau_, window_);
        plateau_time_ = now + Time{cube_root((plateau_ - window_) * cubed_time_per_segment / mss_)};
        reno_window_ = window_;
    }
    const std::int64_t window = window_;
    const std::int64_t acknowledged = std::min(bytes, window_);

    // Section 4.3: 0.53 segments a round trip match Reno's average rate, until the old window is regained.
    const auto reno_step = static_cast<std::uint32_t>(acknowledged * mss_ / window);
    reno_window_ += reno_window_ < prior_window_ ? percent(reno_step, 53) : reno_step;

    const std::int64_t distance = std::clamp(now + rtt - plateau_time_, -max_distance, max_distance).count();
    const std::int64_t curve = plateau_ + distance * distance * distance * mss_ / cubed_time_per_segment;
    const std::int64_t target = std::clamp(curve, window, window + window / 2);
    const auto cubic_window = static_cast<std::uint32_t>(window + (target - window) * acknowledged / window);
    window_ = std::max(cubic_window, reno_window_);
}

} // namespace r2::net::detail
