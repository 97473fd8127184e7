#pragma once

namespace r2::detail {

/// Undoes something that would outlive the program, such as a video mode or a subscription.
///
/// Armed hooks run once, newest first, on every exit that the program makes itself: returning from `main`,
/// `exit`, `abort` and `std::terminate`. A hook has static storage: `constinit ExitHook hook{restore};`.
class ExitHook {
public:
    using Action = void (*)();

    constexpr explicit ExitHook(Action action) noexcept : action_(action) {}
    ExitHook(const ExitHook&) = delete;
    ExitHook& operator=(const ExitHook&) = delete;

    /// Arming twice is the same as arming once.
    void arm() noexcept {
        disarm();
        next_ = newest_;
        newest_ = this;
    }

    void disarm() noexcept {
        for (ExitHook** link = &newest_; *link != nullptr; link = &(*link)->next_) {
            if (*link == this) {
                *link = next_;
                return;
            }
        }
    }

    /// Each hook is disarmed before it runs, so one that aborts is not entered again.
    static void run_all() noexcept {
        while (const ExitHook* hook = newest_) {
            newest_ = hook->next_;
            hook->action_();
        }
    }

private:
    static inline constinit ExitHook* newest_ = nullptr;

    Action action_;
    ExitHook* next_ = nullptr;
};

} // namespace r2::detail
