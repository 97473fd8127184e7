// What `clock` rests on. It has a file of its own, so that other programs do not link the constructor.

#include <sys/times.h>

#include <chrono>
#include <ctime>

#include <r2/clock.hpp>

namespace {

[[gnu::init_priority(101)]] const r2::Clock::time_point start = r2::Clock::now();

} // namespace

// The kernel does not count a program's own time, so this is the time that has passed since its start.
extern "C" clock_t times(tms* result) {
    using Ticks = std::chrono::duration<clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    *result = {};
    result->tms_utime = std::chrono::duration_cast<Ticks>(r2::Clock::now() - start).count();
    return result->tms_utime;
}
