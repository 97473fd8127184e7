#include "timers.hpp"

#include <r2/detail/stack.hpp>
#include <r2/task/job.hpp>
#include <r2/task/scheduler.hpp>

#include <algorithm>
#include <exception>

namespace r2 {
namespace detail {

constinit RunQueue run_queue;

} // namespace detail

namespace {

using detail::Frame;
using detail::Role;
using detail::run_queue;

/// How many tasks may run before timers and pollers get a turn.
constexpr std::size_t turns_per_round = 128;

struct Scheduler {
    detail::List<Poller> pollers;
    detail::List<Poller> unpolled; ///< those still to come in this round
    Frame* doomed = nullptr;       ///< the running chain's root, if it is to be destroyed when it stops
    std::size_t live = 0;
    bool active = false;
};

constinit Scheduler scheduler;

/// Marks the extent of `run` or `poll`. They do not nest: the inner one could destroy the running task.
class Activation {
public:
    Activation() {
        if (std::exchange(scheduler.active, true)) {
            detail::misuse("a blocking call was made inside a task: co_await its asynchronous form");
        }
    }
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
    ~Activation() { scheduler.active = false; }
};

void release_joiner(Frame& root) noexcept {
    if (detail::JoinWaiter* joiner = root.joiner) {
        joiner->withdraw();
        joiner->wake();
    }
}

void destroy_root(Frame& root) noexcept {
    if (!root.finished()) {
        --scheduler.live;
    }
    destroy_chain(root);
}

/// Nobody will ever see this exception, so it ends the program as an uncaught one does.
void terminate_if_failed(const Frame& frame) noexcept {
    try {
        frame.rethrow_if_failed();
    } catch (...) {
        std::terminate();
    }
}

/// Runs the first ready chain until it waits or ends.
void take_turn() noexcept {
    Frame* frame = &run_queue.ready.pop_front();
    do {
        run_queue.running = frame;
        frame->resume();
        frame = std::exchange(run_queue.successor, nullptr);
    } while (frame != nullptr);
    run_queue.running = nullptr;
    detail::check_stack();
    if (scheduler.doomed != nullptr) {
        destroy_root(*std::exchange(scheduler.doomed, nullptr));
    }
}

Clock::time_point run_pollers(Clock::time_point now) {
    // A poller may add or destroy pollers, so no position in the list is kept across a call.
    Clock::time_point next = never;
    scheduler.unpolled.splice(scheduler.pollers);
    while (!scheduler.unpolled.empty()) {
        Poller& poller = scheduler.unpolled.pop_front();
        scheduler.pollers.push_back(poller);
        next = std::min(next, poller.poll(now));
    }
    return next;
}

/// Wakes whoever is due. Returns when that is next needed. Reads the clock only if somebody cares.
Clock::time_point serve_events() {
    Clock::time_point next = never;
    if (!scheduler.pollers.empty() || !scheduler.unpolled.empty() || detail::has_timers()) {
        const Clock::time_point time = now();
        // Pollers go first, so that data which arrives at the deadline beats the time-out.
        next = run_pollers(time);
        next = std::min(next, detail::fire_timers(time));
    }
    run_queue.ready.splice(run_queue.yielded);
    return next;
}

void schedule_until_finished(Frame& root) {
    const Activation activation;
    while (!root.finished()) {
        for (std::size_t turn = 0; turn < turns_per_round && !run_queue.ready.empty() && !root.finished();
             ++turn) {
            take_turn();
        }
        const Clock::time_point next = serve_events();
        if (run_queue.ready.empty() && !root.finished()) {
            if (next == never) {
                detail::misuse("deadlock: every task is waiting, and no timer or device can wake one");
            }
            detail::idle_until(next);
        }
    }
}

} // namespace

Poller::Poller() noexcept {
    // One that appears in the middle of a round is polled in it, or its deadline would be missed.
    scheduler.unpolled.push_back(*this);
}

Clock::time_point poll() {
    const Activation activation;
    Clock::time_point next = serve_events();
    if (run_queue.ready.empty()) {
        return next;
    }
    // Enough for every task to run, yet bounded, since tasks can keep each other busy for ever.
    for (std::size_t turns = scheduler.live + turns_per_round; turns > 0 && !run_queue.ready.empty();
         --turns) {
        take_turn();
    }
    next = serve_events();
    return run_queue.ready.empty() ? next : Clock::time_point();
}

bool in_task() noexcept {
    return scheduler.active;
}

std::size_t live_tasks() noexcept {
    return scheduler.live;
}

namespace detail {

void misuse(const char* message) {
    throw TaskError(message);
}

void run_to_completion(Frame& root) {
    launch(root);
    try {
        schedule_until_finished(root);
    } catch (...) {
        destroy_root(root);
        throw;
    }
}

void launch(Frame& root) noexcept {
    root.role = Role::joinable;
    root.joiner = nullptr;
    ++scheduler.live;
    run_queue.ready.push_back(root);
}

void finish(Frame& frame) noexcept {
    if (frame.role == Role::awaited) {
        // A parent that set a time-out may have been woken by it meanwhile.
        frame.parent->unlink();
        run_queue.successor = frame.parent;
        return;
    }
    --scheduler.live;
    if (frame.role == Role::joinable) {
        if (frame.joiner != nullptr) {
            frame.joiner->wake();
        }
        return;
    }
    if (frame.role == Role::grouped) {
        leave_group(frame);
    } else {
        terminate_if_failed(frame);
    }
    scheduler.doomed = &frame;
}

Frame& leaf_of(Frame& frame) noexcept {
    Frame* leaf = &frame;
    while (leaf->child() != nullptr) {
        leaf = leaf->child();
    }
    return *leaf;
}

void destroy_chain(Frame& frame) noexcept {
    for (Frame* leaf = &leaf_of(frame); leaf != &frame;) {
        Frame* parent = leaf->parent;
        leaf->destroy();
        leaf = parent;
    }
    frame.destroy();
}

void discard(Frame& root) noexcept {
    release_joiner(root);
    if (&leaf_of(root) == run_queue.running) {
        scheduler.doomed = &root;
    } else {
        destroy_root(root);
    }
}

void detach(Frame& root) noexcept {
    release_joiner(root);
    root.role = Role::detached;
    if (root.finished()) {
        if (!root.joined) {
            terminate_if_failed(root);
        }
        destroy_root(root);
    }
}

JoinWaiter::JoinWaiter(Frame* target) : target_(target) {
    if (target_ == nullptr) {
        return;
    }
    if (target_->joiner != nullptr) {
        misuse("two tasks are joining the same job");
    }
    target_->joiner = this;
}

JoinWaiter::JoinWaiter(JoinWaiter&& other) noexcept : target_(other.withdraw()) {
    if (target_ != nullptr) {
        target_->joiner = this;
    }
}

} // namespace detail
} // namespace r2
