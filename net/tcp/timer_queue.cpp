#include "tcp/timer_queue.hpp"

#include <utility>

namespace r2::net::detail {

void TimerQueue::set(Timer& timer, Time deadline) noexcept {
    if (timer.deadline_ == deadline) {
        return;
    }
    if (timer.deadline_ != never) {
        remove(timer);
    }
    timer.deadline_ = deadline;
    if (deadline != never) {
        root_ = meld(root_, &timer);
    }
}

void TimerQueue::remove(Timer& timer) noexcept {
    if (&timer == root_) {
        root_ = nullptr;
    } else {
        Timer& previous = *timer.previous_;
        (previous.child_ == &timer ? previous.child_ : previous.next_) = timer.next_;
        if (timer.next_ != nullptr) {
            timer.next_->previous_ = &previous;
        }
    }
    root_ = meld(root_, meld_siblings(std::exchange(timer.child_, nullptr)));
}

Timer* TimerQueue::meld(Timer* a, Timer* b) noexcept {
    if (a == nullptr || b == nullptr) {
        return a != nullptr ? a : b;
    }
    if (b->deadline_ < a->deadline_) {
        std::swap(a, b);
    }
    b->previous_ = a;
    b->next_ = std::exchange(a->child_, b);
    if (b->next_ != nullptr) {
        b->next_->previous_ = b;
    }
    return a;
}

Timer* TimerQueue::meld_siblings(Timer* first) noexcept {
    Timer* pairs = nullptr;
    while (first != nullptr) {
        Timer* second = first->next_;
        Timer* rest = second != nullptr ? second->next_ : nullptr;
        Timer* pair = meld(first, second);
        pair->next_ = std::exchange(pairs, pair);
        first = rest;
    }
    Timer* root = nullptr;
    while (pairs != nullptr) {
        root = meld(root, std::exchange(pairs, pairs->next_));
    }
    return root;
}

} // namespace r2::net::detail
