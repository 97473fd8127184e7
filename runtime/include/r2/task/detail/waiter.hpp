#pragma once

#include <r2/task/detail/frame.hpp>

namespace r2::detail {

/// Base of every awaiter that waits for something. A task in a `select` has several at once.
class Waiter : public Node {
public:
    /// After a wait: was this the waiter that ended it?
    [[nodiscard]] bool woken() const noexcept { return frame_ == nullptr; }

    /// Makes the task ready. False if another of its waiters already has.
    bool wake() noexcept {
        if (frame_ == nullptr || frame_->linked()) {
            return false;
        }
        run_queue.ready.push_back(*std::exchange(frame_, nullptr));
        return true;
    }

    /// Ends a wait that lost in a `select`.
    void withdraw() noexcept { unlink(); }

protected:
    void park(Caller caller) noexcept { frame_ = &caller.frame(); }

    /// Woken through a `WaitQueue` that still exists, and not yet resumed. If such a waiter is destroyed,
    /// its task was cancelled, and whatever it was given must go to somebody else.
    [[nodiscard]] bool holds_grant() const noexcept { return woken() && linked(); }

private:
    Frame* frame_ = nullptr;
};

/// Waiters of type `W` in order of arrival.
template <typename W>
class WaitQueue {
public:
    WaitQueue() = default;
    WaitQueue(const WaitQueue&) = delete;
    WaitQueue& operator=(const WaitQueue&) = delete;

    /// Wakes everybody, and leaves them unlinked so that none touches the queue again.
    ~WaitQueue() {
        wake_all();
        while (!granted_.empty()) {
            granted_.pop_front();
        }
    }

    [[nodiscard]] bool empty() const noexcept { return waiting_.empty(); }

    void add(W& waiter) noexcept { waiting_.push_back(waiter); }

    /// The waiter that was woken, or null if there is none.
    W* wake_one() noexcept {
        while (!waiting_.empty()) {
            if (W& waiter = waiting_.pop_front(); waiter.wake()) {
                granted_.push_back(waiter);
                return &waiter;
            }
        }
        return nullptr;
    }

    void wake_all() noexcept {
        while (wake_one() != nullptr) {
        }
    }

private:
    List<W> waiting_;
    List<W> granted_;
};

} // namespace r2::detail
