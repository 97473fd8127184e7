#pragma once

#include <r2/task/wait_list.hpp>

#include <cstddef>
#include <memory>

namespace r2 {

/// A flag that tasks can wait for.
class Event {
public:
    class [[nodiscard]] Wait : public WaitList::Wait {
    public:
        explicit Wait(Event& event) noexcept : WaitList::Wait(event.waiters_), event_(&event) {}

        bool await_ready() noexcept { return was_set_ = event_->set_; }
        bool await_resume() noexcept { return was_set_ || WaitList::Wait::await_resume(); }

    private:
        Event* event_;
        bool was_set_ = false;
    };

    /// Waits until the event is set. Gives false if it has been destroyed meanwhile.
    Wait wait() noexcept { return Wait(*this); }

    void set() noexcept {
        set_ = true;
        waiters_.notify_all();
    }

    void reset() noexcept { set_ = false; }
    [[nodiscard]] bool is_set() const noexcept { return set_; }

private:
    WaitList waiters_;
    bool set_ = false;
};

/// Counts work that is under way. To wait for tasks, a `TaskGroup` is simpler.
class WaitGroup {
public:
    explicit WaitGroup(std::size_t count = 0) noexcept {
        idle_.set();
        add(count);
    }

    void add(std::size_t count = 1) noexcept {
        count_ += count;
        if (count_ > 0) {
            idle_.reset();
        }
    }

    /// Throws `TaskError` if the count is zero already.
    void done() {
        if (count_ == 0) {
            detail::misuse("WaitGroup::done() was called more often than add()");
        }
        if (--count_ == 0) {
            idle_.set();
        }
    }

    /// Waits until the count is zero.
    Event::Wait wait() noexcept { return idle_.wait(); }

    [[nodiscard]] std::size_t count() const noexcept { return count_; }

private:
    Event idle_;
    std::size_t count_ = 0;
};

/// Lets a limited number of tasks in at once, in order of arrival. It must outlive its permits.
class Semaphore {
public:
    /// The right to be inside, given back on destruction.
    class [[nodiscard("the permit is given back as soon as it is dropped")]] Permit {
    public:
        Permit() = default;

        explicit operator bool() const noexcept { return owner_ != nullptr; }

        void release() noexcept { owner_.reset(); }

    private:
        friend Semaphore;
        explicit Permit(Semaphore* owner) noexcept : owner_(owner) {}

        struct GiveBack {
            void operator()(Semaphore* owner) const noexcept { owner->give_back(); }
        };

        std::unique_ptr<Semaphore, GiveBack> owner_;
    };

    class [[nodiscard]] Acquire : public detail::Waiter {
    public:
        explicit Acquire(Semaphore& semaphore) noexcept : semaphore_(&semaphore) {}
        Acquire(Acquire&&) noexcept = default;
        Acquire(const Acquire&) = delete;
        Acquire& operator=(const Acquire&) = delete;
        Acquire& operator=(Acquire&&) = delete;

        ~Acquire() {
            if (holds_grant()) {
                semaphore_->give_back();
            }
        }

        bool await_ready() noexcept { return was_free_ = semaphore_->take(); }

        void await_suspend(detail::Caller caller) noexcept {
            park(caller);
            semaphore_->waiters_.add(*this);
        }

        Permit await_resume() noexcept {
            const bool granted = was_free_ || holds_grant();
            unlink();
            return Permit(granted ? semaphore_ : nullptr);
        }

    private:
        Semaphore* semaphore_;
        bool was_free_ = false;
    };

    explicit Semaphore(std::size_t permits) noexcept : available_(permits) {}

    /// Waits for a permit. It is empty only if the semaphore has been destroyed meanwhile.
    Acquire acquire() noexcept { return Acquire(*this); }

    /// A permit, or an empty one if none is free.
    Permit try_acquire() noexcept { return Permit(take() ? this : nullptr); }

    [[nodiscard]] std::size_t available() const noexcept { return available_; }

private:
    bool take() noexcept {
        if (available_ == 0) {
            return false;
        }
        --available_;
        return true;
    }

    void give_back() noexcept {
        if (waiters_.wake_one() == nullptr) {
            ++available_;
        }
    }

    detail::WaitQueue<Acquire> waiters_;
    std::size_t available_;
};

/// Keeps other tasks out across a wait: `const auto lock = co_await mutex.lock();`.
/// Code that does not wait needs none, since nothing else runs meanwhile.
class Mutex {
public:
    using Lock = Semaphore::Permit;

    Semaphore::Acquire lock() noexcept { return semaphore_.acquire(); }
    Lock try_lock() noexcept { return semaphore_.try_acquire(); }

private:
    Semaphore semaphore_{1};
};

} // namespace r2
