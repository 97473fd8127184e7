#pragma once

#include <r2/clock.hpp>

namespace r2 {

/// The deadline that never comes.
inline constexpr Clock::time_point never = Clock::time_point::max();

/// The scheduler's time: `Clock::now()`, unless a `VirtualTime` exists.
[[nodiscard]] Clock::time_point now() noexcept;

/// For tests. While one exists, time stands still as long as tasks run, and jumps to the next deadline
/// when they all wait.
class VirtualTime {
public:
    explicit VirtualTime(Clock::time_point start = {}) noexcept;
    VirtualTime(const VirtualTime&) = delete;
    VirtualTime& operator=(const VirtualTime&) = delete;
    ~VirtualTime();

    [[nodiscard]] Clock::time_point now() const noexcept { return now_; }
    void advance(Clock::duration span) noexcept { now_ += span; }

private:
    Clock::time_point now_;
    VirtualTime* outer_;
};

namespace detail {

/// Passes the time until `deadline`, really or virtually. No task runs meanwhile.
void idle_until(Clock::time_point deadline) noexcept;

} // namespace detail
} // namespace r2
