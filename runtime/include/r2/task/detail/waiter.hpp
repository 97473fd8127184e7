#pragma once

#include <r2/task/detail/frame.hpp>

#include <bit>
#include <cstdint>
#include <utility>

namespace r2::detail {

/// Base of every awaiter that waits for something. A task in a `select` has several at once.
class Waiter : public Node {
public:
    /// After a wait: was this the waiter that ended it?
    [[nodiscard]] bool woken() const noexcept { return (word_ & parked) == 0; }

    /// Makes the task ready. False if another of its waiters already has.
    bool wake() noexcept {
        auto* frame = std::bit_cast<Frame*>(word_ - parked);
        if (woken() || frame->linked()) {
            return false;
        }
        word_ = 0;
        run_queue.ready.push_back(*frame);
        return true;
    }

    /// Ends a wait that lost in a `select`.
    void withdraw() noexcept { unlink(); }

protected:
    void park(Caller caller) noexcept { word_ = std::bit_cast<std::uintptr_t>(&caller.frame()) + parked; }

    /// Room for one aligned pointer, which `park` overwrites. It keeps the commonest awaiter small.
    void stash(void* pointer) noexcept { word_ = std::bit_cast<std::uintptr_t>(pointer); }
    [[nodiscard]] void* stashed() const noexcept { return std::bit_cast<void*>(word_); }

    /// Woken through a `WaitQueue` that still exists, and not yet resumed. If such a waiter is destroyed,
    /// its task was cancelled, and whatever it was given must go to somebody else.
    [[nodiscard]] bool holds_grant() const noexcept { return woken() && linked(); }

private:
    static constexpr std::uintptr_t parked = 1;

    std::uintptr_t word_ = 0; ///< the waiting frame plus `parked`, or else the stash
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
