#pragma once

#include <chrono>

namespace r2 {

/// Time since boot, on the kernel's ticks: steps of 10 ms on ABI level 1, of 1 ms above it.
///
/// `std::chrono::steady_clock` shows the same time, and `std::chrono::system_clock` the date.
struct Clock {
    using duration = std::chrono::milliseconds;
    using rep = duration::rep;
    using period = duration::period;
    using time_point = std::chrono::time_point<Clock>;
    static constexpr bool is_steady = true;

    /// Costs one syscall.
    [[nodiscard]] static time_point now() noexcept;

    /// The step between two readings.
    [[nodiscard]] static duration resolution() noexcept;

    /// Stops the whole program, every task included, and never returns before `deadline`.
    static void block_until(time_point deadline) noexcept;

    /// Stops the whole program, every task included, for at least `span`.
    static void block_for(duration span) noexcept;
};

} // namespace r2
