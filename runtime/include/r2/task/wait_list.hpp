#pragma once

#include <r2/task/detail/waiter.hpp>

namespace r2 {

/// Tasks that wait for a condition which somebody else changes. It never allocates.
///
///     while (!has_data()) {
///         const bool alive = co_await readers.wait();
///         if (!alive) { co_return r2::fail(std::errc::operation_canceled); }
///     }
class WaitList {
public:
    class [[nodiscard]] Wait : public detail::Waiter {
    public:
        explicit Wait(WaitList& list) noexcept : list_(&list) {}
        Wait(Wait&&) noexcept = default;
        Wait(const Wait&) = delete;
        Wait& operator=(const Wait&) = delete;
        Wait& operator=(Wait&&) = delete;

        ~Wait() {
            if (holds_grant() && pass_on_) {
                list_->notify_one();
            }
        }

        static bool await_ready() noexcept { return false; }

        void await_suspend(detail::Caller caller) noexcept {
            park(caller);
            list_->waiters_.add(*this);
        }

        bool await_resume() noexcept {
            const bool list_exists = linked();
            unlink();
            return list_exists;
        }

    private:
        friend WaitList;

        WaitList* list_;
        bool pass_on_ = false;
    };

    /// Waits for the next notification. Gives false if the list has been destroyed meanwhile.
    Wait wait() noexcept { return Wait(*this); }

    /// Wakes the task that has waited longest. If it is cancelled before it runs, the next one is woken.
    void notify_one() noexcept {
        if (Wait* waiter = waiters_.wake_one()) {
            waiter->pass_on_ = true;
        }
    }

    void notify_all() noexcept { waiters_.wake_all(); }

    /// Is no task waiting?
    [[nodiscard]] bool empty() const noexcept { return waiters_.empty(); }

private:
    detail::WaitQueue<Wait> waiters_;
};

} // namespace r2
