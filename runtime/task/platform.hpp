#pragma once

#include <r2/clock.hpp>

/// All that the scheduler needs from the machine: platform_r2.cpp, or platform_host.cpp for tests.
namespace r2::detail::platform {

[[nodiscard]] Clock::time_point now() noexcept;

/// How far `now()` can lag behind the true time.
[[nodiscard]] Clock::duration resolution() noexcept;

void block_until(Clock::time_point deadline) noexcept;

} // namespace r2::detail::platform
