#include "platform.hpp"

#include <chrono>
#include <thread>

namespace r2::detail::platform {

Clock::time_point now() noexcept {
    const auto since_boot = std::chrono::steady_clock::now().time_since_epoch();
    return Clock::time_point(std::chrono::floor<Clock::duration>(since_boot));
}

Clock::duration resolution() noexcept {
    return Clock::duration(1);
}

void block_until(Clock::time_point deadline) noexcept {
    std::this_thread::sleep_for(deadline - now());
}

} // namespace r2::detail::platform
