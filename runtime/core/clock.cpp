#include <r2/clock.hpp>

#include <r2/abi.hpp>

namespace r2 {

Clock::time_point Clock::now() noexcept {
    return time_point(duration(static_cast<rep>(abi::ticks())));
}

Clock::duration Clock::resolution() noexcept {
    return duration(abi::has_level_2() ? 1 : 10);
}

void Clock::block_until(time_point deadline) noexcept {
    for (time_point time = now(); time < deadline; time = now()) {
        // A bounded request cannot overflow the kernel's own deadline.
        const duration span = std::min<duration>(deadline - time, std::chrono::hours(1));
        abi::sleep(static_cast<std::uint64_t>(span.count()));
    }
}

void Clock::block_for(duration span) noexcept {
    if (span <= duration::zero()) {
        return;
    }
    // The current tick may be almost over, so it does not count.
    const time_point start = now() + resolution();
    block_until(span < time_point::max() - start ? start + span : time_point::max());
}

} // namespace r2
