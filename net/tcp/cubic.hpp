#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include <r2/net/interface.hpp>

namespace r2::net::detail {

/// The congestion window, in bytes: slow start (RFC 5681) and CUBIC (RFC 9438).
class Cubic {
public:
    [[nodiscard]] std::uint32_t window() const noexcept { return window_; }

    /// RFC 6928's initial window of ten segments.
    void start(std::uint32_t mss) noexcept {
        mss_ = mss;
        window_ = initial_segments * mss;
    }

    void on_sent(std::uint32_t flight) noexcept { peak_flight_ = std::max(peak_flight_, flight); }

    void on_acknowledged(std::uint32_t bytes, Time now, Time rtt) noexcept {
        // A window that the sender does not fill says nothing about the path, so it stops growing.
        if (window_ / 2 >= peak_flight_) {
            return;
        }
        if (window_ < threshold_) {
            window_ = std::min(window_ + bytes, threshold_);
        } else {
            avoid_congestion(bytes, now, rtt);
        }
    }

    void on_loss() noexcept;

    /// `is_new_loss` is false if `on_loss` or an earlier time-out has already answered for this data.
    void on_timeout(bool is_new_loss) noexcept;

    /// Takes back the latest reduction, whose retransmissions all proved needless.
    void undo() noexcept;

    /// RFC 5681, section 4.1.
    void restart_after_idle() noexcept;

private:
    static constexpr std::uint32_t initial_segments = 10;

    void avoid_congestion(std::uint32_t bytes, Time now, Time rtt) noexcept;

    std::uint32_t mss_ = 0;
    std::uint32_t window_ = 0;
    std::uint32_t threshold_ = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t peak_flight_ = 0;
    std::uint32_t prior_window_ = 0;
    std::uint32_t prior_threshold_ = 0;
    /// The window at which the curve is flat (W_max), and when it gets there.
    std::uint32_t plateau_ = 0;
    Time plateau_time_ = never;
    /// What Reno's window would be (W_est).
    std::uint32_t reno_window_ = 0;
};

} // namespace r2::net::detail
