#include "sim/machine/ticker.hpp"

#include <ctime>
#include <utility>

namespace r2run::sim {

Tick Ticker::advance() {
    const auto tick = static_cast<Tick>((Clock::now() - boot_) / period_);
    return tick - std::exchange(now_, tick);
}

Tick Ticker::after(std::uint64_t milliseconds) const {
    const auto period = static_cast<std::uint64_t>(period_.count());
    return now_ + ((milliseconds + period - 1) / period); // Wraps like the kernel's own sum.
}

Clock::time_point Ticker::start_of(Tick tick) const {
    return boot_ + period_ * static_cast<std::int64_t>(tick);
}

Tick Ticker::first_from(Clock::time_point time) const {
    return time <= boot_ ? 0 : static_cast<Tick>((time - boot_ - Clock::duration(1)) / period_) + 1;
}

void Ticker::sleep_until(Tick tick) const {
    const timespec deadline = to_timespec(start_of(tick).time_since_epoch());
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
}

timespec to_timespec(std::chrono::nanoseconds time) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
    return {.tv_sec = seconds.count(), .tv_nsec = (time - seconds).count()};
}

} // namespace r2run::sim
