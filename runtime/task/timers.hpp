#pragma once

#include <r2/clock.hpp>

namespace r2::detail {

[[nodiscard]] bool has_timers() noexcept;

/// Wakes the sleepers that are due, in order. Returns the next deadline, or `never`.
Clock::time_point fire_timers(Clock::time_point now) noexcept;

} // namespace r2::detail
