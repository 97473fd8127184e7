#include "platform.hpp"

#include <cstdint>

#include <r2/abi.hpp>

static_assert(r2::abi::regions::heap_extension.end <= UINT32_MAX, "the links of a List have 32 bits");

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
