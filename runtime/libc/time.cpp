#include <sched.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <optional>

#include <r2/abi.hpp>
#include <r2/clock.hpp>

#include "descriptor.hpp"

namespace chrono = std::chrono;
using r2::Clock;
using r2::libc::fail_with;
using namespace std::chrono_literals;

namespace {

// The kernel leaves in the PM flag of a 12-hour clock: 128, or 80 once it has been decoded as BCD.
chrono::hours to_24_hours(int hours) {
    return chrono::hours(hours < 80 ? hours : (hours - (hours < 128 ? 80 : 128)) % 12 + 12);
}

std::optional<chrono::seconds> read_rtc_once() {
    const auto rtc = r2::abi::rtc_read();
    if (!rtc) {
        return std::nullopt;
    }
    const chrono::year_month_day date(chrono::year(rtc->year), chrono::month(rtc->month),
                                      chrono::day(rtc->day));
    if (!date.ok()) {
        return std::nullopt;
    }
    return chrono::sys_days(date).time_since_epoch() + to_24_hours(rtc->hours) +
           chrono::minutes(rtc->minutes) + chrono::seconds(rtc->seconds);
}

// On level 1 the on-screen clock can disturb a reading, so two must agree.
std::optional<chrono::seconds> read_rtc() {
    auto previous = read_rtc_once();
    for (int attempt = 0; attempt < 16; ++attempt) {
        const auto current = read_rtc_once();
        if (current && current == previous) {
            return current;
        }
        previous = current;
    }
    return std::nullopt;
}

// The RTC has the date but only whole seconds; the ticks are finer but drift. So the ticks count, and
// once a second their result is pulled into the second that the RTC shows.
std::optional<Clock::duration> time_since_1970() {
    static constinit std::optional<Clock::duration> boot;
    static constinit Clock::time_point next_check;
    if (!boot || Clock::now() >= next_check) {
        if (const auto second = read_rtc()) {
            const Clock::time_point now = Clock::now();
            const Clock::duration earliest = *second - now.time_since_epoch();
            boot = std::clamp(boot.value_or(earliest), earliest, earliest + 999ms);
            next_check = now + 1s;
        }
    }
    return boot ? std::optional(*boot + Clock::now().time_since_epoch()) : std::nullopt;
}

timespec to_timespec(Clock::duration span) {
    return {.tv_sec = span / 1s, .tv_nsec = chrono::nanoseconds(span % 1s).count()};
}

} // namespace

extern "C" {

int clock_gettime(clockid_t clock, timespec* result) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) {
        return fail_with(EINVAL);
    }
    const auto span = clock == CLOCK_REALTIME ? time_since_1970() : Clock::now().time_since_epoch();
    *result = to_timespec(span.value_or(0ms));
    return span ? 0 : fail_with(EIO);
}

int clock_getres(clockid_t clock, timespec* result) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) {
        return fail_with(EINVAL);
    }
    if (result != nullptr) {
        *result = to_timespec(Clock::resolution());
    }
    return 0;
}

int gettimeofday(timeval* result, void* /*zone*/) {
    timespec time{};
    const int outcome = clock_gettime(CLOCK_REALTIME, &time);
    *result = {.tv_sec = time.tv_sec, .tv_usec = time.tv_nsec / 1000};
    return outcome;
}

int nanosleep(const timespec* span, timespec* /*remaining*/) {
    const chrono::nanoseconds fraction(span->tv_nsec);
    if (span->tv_sec < 0 || fraction < 0s || fraction >= 1s) {
        return fail_with(EINVAL);
    }
    const chrono::seconds whole =
        std::min<chrono::seconds>(chrono::seconds(span->tv_sec), chrono::years(1000));
    Clock::block_for(whole + chrono::ceil<Clock::duration>(fraction));
    return 0;
}

int usleep(useconds_t microseconds) {
    Clock::block_for(chrono::ceil<Clock::duration>(chrono::microseconds(microseconds)));
    return 0;
}

unsigned sleep(unsigned seconds) {
    Clock::block_for(chrono::seconds(seconds));
    return 0;
}

// There are no other threads, and the kernel has no call that yields.
int sched_yield() {
    return 0;
}

} // extern "C"
