#include "timers.hpp"

#include "platform.hpp"

#include <r2/task/time.hpp>

#include <algorithm>

namespace r2 {
namespace {

constinit VirtualTime* virtual_time = nullptr;

// Made on first use and never destroyed, since a static `Job` may still hold a timer at exit.
constinit detail::Timers* timers = nullptr;

} // namespace

VirtualTime::VirtualTime(Clock::time_point start) noexcept
    : now_(start), outer_(std::exchange(virtual_time, this)) {}

VirtualTime::~VirtualTime() {
    virtual_time = outer_;
}

Clock::time_point now() noexcept {
    return virtual_time != nullptr ? virtual_time->now() : detail::platform::now();
}

namespace detail {

Clock::time_point deadline_after(Clock::duration span) noexcept {
    // The current tick may be almost over, so it does not count.
    const bool exact = virtual_time != nullptr || span == Clock::duration::zero();
    return now() + span + (exact ? Clock::duration::zero() : platform::resolution());
}

void idle_until(Clock::time_point deadline) noexcept {
    if (virtual_time != nullptr) {
        virtual_time->advance(std::max(deadline - now(), Clock::duration::zero()));
    } else {
        platform::block_until(deadline);
    }
}

bool has_timers() noexcept {
    return timers != nullptr && !timers->empty();
}

Clock::time_point fire_timers(Clock::time_point now) noexcept {
    while (has_timers()) {
        const auto [deadline, sleep] = *timers->begin();
        if (deadline > now) {
            return deadline;
        }
        sleep->withdraw();
        sleep->wake();
    }
    return never;
}

void Sleep::await_suspend(Caller caller) {
    park(caller);
    if (deadline_ == never) {
        return;
    }
    if (timers == nullptr) {
        timers = new Timers;
    }
    // Deadlines mostly arrive in order, which the hint makes constant time.
    timer_ = timers->emplace_hint(timers->end(), deadline_, this);
}

void Sleep::withdraw() noexcept {
    if (timer_) {
        timers->erase(*timer_);
        timer_.reset();
    }
}

void Race::await_suspend(Caller caller) {
    try {
        sleep_.await_suspend(caller);
    } catch (...) {
        destroy_chain(*child_);
        throw;
    }
    enter(caller.frame(), *child_);
}

bool Race::await_resume() noexcept {
    sleep_.withdraw();
    return child_->finished();
}

bool LastChance::await_resume() const noexcept {
    if (child_->finished()) {
        return true;
    }
    child_->parent->set_child(nullptr);
    destroy_chain(*child_);
    return false;
}

} // namespace detail
} // namespace r2
