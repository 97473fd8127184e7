#pragma once

#include <r2/abi.hpp>
#include <r2/clock.hpp>

namespace r2::detail {

/// Repeats a call that fails with `locked` while another task holds a kernel lock. Gives up after a second.
template <typename Call>
auto retry_while_locked(Call call, abi::Error locked = abi::Error::busy) {
    auto result = call();
    if (result || result.error() != locked) {
        return result;
    }
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
    while (!result && result.error() == locked && Clock::now() < deadline) {
        Clock::block_for(Clock::duration(1));
        result = call();
    }
    return result;
}

} // namespace r2::detail
