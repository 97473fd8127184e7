#pragma once

#include <r2/task/detail/waiter.hpp>
#include <r2/task/task.hpp>
#include <r2/task/time_source.hpp>

#include <chrono>
#include <map>
#include <optional>

namespace r2 {
namespace detail {

class Sleep;
using Timers = std::multimap<Clock::time_point, Sleep*>;

/// Waits for a time. Even a time in the past suspends, so in a `select` it loses to whatever is ready.
class [[nodiscard]] Sleep : public Waiter {
public:
    explicit Sleep(Clock::time_point deadline) noexcept : deadline_(deadline) {}
    Sleep(Sleep&& other) noexcept : deadline_(other.deadline_) {}
    Sleep(const Sleep&) = delete;
    Sleep& operator=(const Sleep&) = delete;
    Sleep& operator=(Sleep&&) = delete;
    ~Sleep() { withdraw(); }

    static bool await_ready() noexcept { return false; }
    void await_suspend(Caller caller);
    static void await_resume() noexcept {}
    void withdraw() noexcept;

private:
    Clock::time_point deadline_;
    std::optional<Timers::iterator> timer_;
};

/// Runs a child until it finishes or the time is up. True if it finished.
class Race : public std::suspend_always {
public:
    Race(Frame& child, Clock::time_point deadline) noexcept : child_(&child), sleep_(deadline) {}
    void await_suspend(Caller caller);
    [[nodiscard]] bool await_resume() noexcept;

private:
    Frame* child_;
    Sleep sleep_;
};

/// Lets a child that is ready to run take its turn, so that an operation which completed in time is not
/// thrown away. Then destroys the child unless it finished. True if it did.
class LastChance {
public:
    explicit LastChance(Frame& child) noexcept : child_(&child) {}
    [[nodiscard]] bool await_ready() const noexcept { return !leaf_of(*child_).linked(); }
    void await_suspend(Caller caller) const noexcept { caller.frame().link_behind(leaf_of(*child_)); }
    [[nodiscard]] bool await_resume() const noexcept;

private:
    Frame* child_;
};

[[nodiscard]] Clock::time_point deadline_after(Clock::duration span) noexcept;

template <typename T>
task<Fallible<T>> run_until(Clock::time_point deadline, task<T> work) {
    Promise<T>& child = std::move(work).release();
    bool finished = co_await Race(child, deadline);
    if (!finished) {
        finished = co_await LastChance(child);
    }
    if (!finished) {
        co_return fail(std::errc::timed_out);
    }
    co_return as_result([&child] { return Call<T>(child).await_resume(); });
}

} // namespace detail

/// The first reading of the clock at which `span` is sure to have passed; `never` if it is out of range.
template <typename Rep, typename Period>
[[nodiscard]] Clock::time_point deadline_after(std::chrono::duration<Rep, Period> span) noexcept {
    using Seconds = std::chrono::duration<double>;
    constexpr Seconds longest = Clock::duration::max() / 1024;
    if (Seconds(span) > longest) {
        return never;
    }
    const bool positive = span > span.zero();
    return detail::deadline_after(positive ? std::chrono::ceil<Clock::duration>(span) : Clock::duration());
}

/// Waits until `r2::now()` has reached `deadline`.
inline detail::Sleep sleep_until(Clock::time_point deadline) noexcept {
    return detail::Sleep(deadline);
}

/// Waits for at least `span`, counted from this call.
template <typename Rep, typename Period>
detail::Sleep sleep_for(std::chrono::duration<Rep, Period> span) noexcept {
    return sleep_until(deadline_after(span));
}

/// Awaits `work`, but cancels it and fails with `std::errc::timed_out` if it still waits at `deadline`.
/// An operation that has completed by then counts, even if its task has not run since.
template <Work W>
task<Fallible<ValueOf<W>>> with_deadline(Clock::time_point deadline, W work) {
    return detail::run_until(deadline, r2::as_task(std::move(work)));
}

/// `with_deadline`, with the time counted from this call.
template <typename Rep, typename Period, Work W>
task<Fallible<ValueOf<W>>> with_timeout(std::chrono::duration<Rep, Period> span, W work) {
    return r2::with_deadline(deadline_after(span), std::move(work));
}

} // namespace r2
