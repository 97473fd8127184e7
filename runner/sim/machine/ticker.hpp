#pragma once

#include <chrono>
#include <cstdint>

#include "posix.hpp"

namespace r2run::sim {

using Tick = std::uint64_t;

/// The kernel's clock: the host's steady clock, cut into ticks.
class Ticker {
public:
    /// Starts at a tick boundary, as long after boot as the real kernel takes to start a program.
    explicit Ticker(std::chrono::milliseconds period) : period_(period) {}

    /// The tick that the kernel has last seen. It stands still between calls to advance().
    [[nodiscard]] Tick now() const { return now_; }
    [[nodiscard]] std::chrono::milliseconds uptime() const { return period_ * now_; }
    [[nodiscard]] std::chrono::milliseconds period() const { return period_; }

    /// Catches up with the host's clock, and returns how many ticks have begun.
    Tick advance();

    /// Drops the ticks that have passed since advance(), as if the machine had stood still.
    void forget_pause() { boot_ += period_ * ((Clock::now() - start_of(now_)) / period_); }

    /// The tick at which a wait of this length, rounded up, ends.
    [[nodiscard]] Tick after(std::uint64_t milliseconds) const;

    [[nodiscard]] Clock::time_point start_of(Tick tick) const;

    /// The first tick that starts no earlier than `time`.
    [[nodiscard]] Tick first_from(Clock::time_point time) const;

    /// Puts the host thread to sleep. A signal ends the sleep early.
    void sleep_until(Tick tick) const;

private:
    static constexpr std::chrono::milliseconds boot_time{50};

    std::chrono::milliseconds period_;
    Clock::time_point boot_ = Clock::now() - boot_time;
    Tick now_ = static_cast<Tick>(boot_time / period_);
};

/// The time as POSIX timers take it.
[[nodiscard]] timespec to_timespec(std::chrono::nanoseconds time);

} // namespace r2run::sim
