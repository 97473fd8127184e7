#include "platform.hpp"

namespace r2::detail::platform {

Clock::time_point now() noexcept {
    return Clock::now();
}

Clock::duration resolution() noexcept {
    return Clock::resolution();
}

void block_until(Clock::time_point deadline) noexcept {
    Clock::block_until(deadline);
}

} // namespace r2::detail::platform
