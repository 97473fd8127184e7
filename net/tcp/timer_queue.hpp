#pragma once

#include <r2/net/interface.hpp>

namespace r2::net::detail {

/// Lets an object be in a `TimerQueue`.
class Timer {
    friend class TimerQueue;

    Time deadline_ = never;
    Timer* child_ = nullptr;
    Timer* next_ = nullptr;
    /// The sibling before this one, or else the parent.
    Timer* previous_ = nullptr;
};

/// Timers by deadline, in a pairing heap: it never allocates, and a change takes logarithmic time on average.
class TimerQueue {
public:
    [[nodiscard]] Time next_deadline() const noexcept { return root_ != nullptr ? root_->deadline_ : never; }

    /// The timer with that deadline.
    [[nodiscard]] Timer* earliest() const noexcept { return root_; }

    /// Adds or moves a timer; `never` removes it.
    void set(Timer& timer, Time deadline) noexcept;

private:
    void remove(Timer& timer) noexcept;
    static Timer* meld(Timer* a, Timer* b) noexcept;
    static Timer* meld_siblings(Timer* first) noexcept;

    Timer* root_ = nullptr;
};

} // namespace r2::net::detail
