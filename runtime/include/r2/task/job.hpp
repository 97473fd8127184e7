#pragma once

#include <r2/task/detail/waiter.hpp>
#include <r2/task/task.hpp>

#include <memory>
#include <utility>

namespace r2 {
namespace detail {

/// Waits for the end of a joinable chain, which knows it as its `joiner`.
class JoinWaiter : public Waiter {
public:
    explicit JoinWaiter(Frame* target);
    JoinWaiter(JoinWaiter&& other) noexcept;
    JoinWaiter(const JoinWaiter&) = delete;
    JoinWaiter& operator=(const JoinWaiter&) = delete;
    JoinWaiter& operator=(JoinWaiter&&) = delete;
    ~JoinWaiter() { withdraw(); }

    [[nodiscard]] bool await_ready() const noexcept { return target_ == nullptr || target_->finished(); }
    void await_suspend(Caller caller) noexcept { park(caller); }

    /// Stops waiting. Returns the chain, or null if it was cancelled.
    Frame* withdraw() noexcept {
        if (target_ != nullptr) {
            target_->joiner = nullptr;
        }
        return std::exchange(target_, nullptr);
    }

private:
    Frame* target_;
};

template <typename T>
class [[nodiscard]] Join : public JoinWaiter {
public:
    using JoinWaiter::JoinWaiter;

    Fallible<T> await_resume() {
        auto* promise = static_cast<Promise<T>*>(withdraw());
        if (promise == nullptr) {
            return fail(std::errc::operation_canceled);
        }
        if (promise->joined) {
            misuse("a job was joined twice");
        }
        promise->joined = true;
        return as_result([promise] { return promise->take(); });
    }
};

} // namespace detail

/// Owns a spawned task. Destroying the job cancels the task, so a task cannot outlive the locals it uses.
template <typename T = void>
class [[nodiscard("dropping a job cancels its task: keep it, or call detach()")]] Job {
public:
    /// A job without a task. It counts as cancelled.
    Job() = default;

    explicit Job(task<T> work) : root_(&std::move(work).release()) { detail::launch(*root_); }

    /// Has the task finished or been cancelled?
    [[nodiscard]] bool done() const noexcept { return root_ == nullptr || root_->finished(); }

    /// Waits for the task. Gives its result, rethrows its exception, or fails with `operation_canceled`.
    /// A join that times out or loses a `select` leaves the task running, and can be repeated.
    detail::Join<T> join() { return detail::Join<T>(root_.get()); }
    detail::Join<T> operator co_await() { return join(); }

    /// Destroys the task before returning, unless it has finished. A task that cancels itself goes on
    /// until it next waits.
    void cancel() noexcept {
        if (!done()) {
            root_.reset();
        }
    }

    /// Lets the task run on alone. An exception that leaves it then ends the program.
    void detach() noexcept {
        if (root_ != nullptr) {
            detail::detach(*root_.release());
        }
    }

private:
    struct Discard {
        void operator()(detail::Frame* root) const noexcept { detail::discard(*root); }
    };

    std::unique_ptr<detail::Frame, Discard> root_;
};

/// Starts `work` beside the caller. It first runs when the caller waits.
template <Work W>
Job<ValueOf<W>> spawn(W work) {
    return Job<ValueOf<W>>(r2::as_task(std::move(work)));
}

} // namespace r2
