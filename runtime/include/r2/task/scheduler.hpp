#pragma once

#include <r2/task/task.hpp>
#include <r2/task/time_source.hpp>

#include <cstddef>

namespace r2 {

/// Something that the scheduler must look at from time to time, such as a device or the network.
/// It is polled from construction to destruction.
class Poller : public detail::Node {
public:
    Poller() noexcept;
    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;
    virtual ~Poller() = default;

    /// Does what is due, without blocking, and wakes the tasks concerned. It is called whenever tasks have
    /// run, before the program sleeps.
    ///
    /// Returns the latest time for the next call: `now` for at once, `never` if only a task can give it
    /// more to do. When all pollers say `never` and no task sleeps, that is a deadlock.
    virtual Clock::time_point poll(Clock::time_point now) = 0;
};

/// Runs timers, pollers and the tasks that are ready, without ever sleeping: one step for a program that
/// has a loop of its own. Returns when the next step is due, which may be in the past, or `never`.
Clock::time_point poll();

/// Is the caller inside a task or a poller, where `run` and `poll` are not allowed?
[[nodiscard]] bool in_task() noexcept;

/// The tasks that were spawned or run, and have neither finished nor been cancelled.
[[nodiscard]] std::size_t live_tasks() noexcept;

namespace detail {

/// Launches `root` and schedules until it has finished. If this throws, `root` has been destroyed.
void run_to_completion(Frame& root);

struct [[nodiscard]] Yield : std::suspend_always {
    static void await_suspend(Caller caller) noexcept { run_queue.yielded.push_back(caller.frame()); }
};

} // namespace detail

/// Blocks until `work` has finished, and gives its result or rethrows its exception. Other tasks run
/// meanwhile; those unfinished go on in the next `run` or `poll`.
///
/// Throws `TaskError` on a deadlock, and when called from a task.
template <Work W>
ValueOf<W> run(W work) {
    auto& promise = r2::as_task(std::move(work)).release();
    detail::run_to_completion(promise);
    const task<ValueOf<W>> owner(promise);
    return promise.take();
}

/// Lets the other tasks, the timers and the pollers have a turn.
inline detail::Yield yield() noexcept {
    return {};
}

} // namespace r2
