#pragma once

#include <r2/task/detail/list.hpp>

#include <concepts>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>

// A spawned task and the tasks that it is awaiting form a chain of frames, of which only the innermost,
// the leaf, runs or waits. Each frame owns its child. No frame ever resumes another: it names its
// successor and returns to the scheduler, so a chain of any length needs no stack.

namespace r2 {
class TaskGroup;
}

namespace r2::detail {

class JoinWaiter;

/// Who takes over when a frame finishes.
enum class Role : std::uint8_t {
    awaited,  ///< its parent
    joinable, ///< its `Job`, which keeps the result
    grouped,  ///< its `TaskGroup`
    detached, ///< nobody
};

/// The part of a task's promise that does not depend on its result. Linked while it is ready to run.
/// It is packed tightly, since every 16 bytes cost a program a tenth of its tasks.
class Frame : public Node {
public:
    Frame() noexcept : child_(nullptr) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;

    ~Frame() {
        if (failed_) {
            std::destroy_at(&exception_);
        }
    }

    [[nodiscard]] Frame* child() const noexcept { return failed_ ? nullptr : child_; }
    void set_child(Frame* child) noexcept { child_ = child; }

    [[nodiscard]] std::exception_ptr exception() const noexcept { return failed_ ? exception_ : nullptr; }

    void unhandled_exception() noexcept {
        std::construct_at(&exception_, std::current_exception());
        failed_ = true;
    }

    void rethrow_if_failed() const {
        if (failed_) [[unlikely]] {
            std::rethrow_exception(exception_);
        }
    }

    void resume() noexcept { call(0); }
    void destroy() noexcept { call(1); }
    [[nodiscard]] bool finished() noexcept { return entry_points()[0] == nullptr; }

    /// Takes note of where the coroutine's memory starts.
    void locate(std::coroutine_handle<> handle) noexcept {
        prefix_ = promised_address() - static_cast<std::byte*>(handle.address());
    }

    // Which one is in use depends on the role.
    union {
        Frame* parent = nullptr;
        JoinWaiter* joiner; ///< may be null
        TaskGroup* group;
    };
    std::uint32_t index_in_group = 0;
    Role role : 2 = Role::awaited;
    bool joined : 1 = false; ///< the result has been taken

private:
    // A coroutine's memory should start with its two entry points. GCC 12.2 puts temporaries before them
    // when a coroutine without locals awaits in a condition (GCC bug 106188), and `coroutine_handle` then
    // jumps astray. Calling the entry points here makes `if (co_await ...)` work on every compiler.
    using EntryPoint = void (*)(void* coroutine);

    std::byte* promised_address() noexcept {
        return static_cast<std::byte*>(std::coroutine_handle<Frame>::from_promise(*this).address());
    }

    EntryPoint* entry_points() noexcept { return reinterpret_cast<EntryPoint*>(promised_address()); }
    void call(std::size_t entry) noexcept { entry_points()[entry](promised_address() - prefix_); }

    bool failed_ : 1 = false;
    std::uint32_t prefix_ : 28 = 0;
    union {
        Frame* child_;
        std::exception_ptr exception_;
    };
};

/// The scheduler's state that inline code touches.
struct RunQueue {
    List<Frame> ready;
    List<Frame> yielded;     ///< ready again once timers and pollers have had a turn
    Frame* newest = nullptr; ///< valid only while a coroutine is being created
    Frame* running = nullptr;
    Frame* successor = nullptr; ///< the frame of the running chain that continues
};

extern constinit RunQueue run_queue;

/// The parameter of every `await_suspend`, so that awaiting outside a task does not compile.
class Caller {
public:
    template <std::derived_from<Frame> Promise>
    Caller(std::coroutine_handle<Promise> /*handle*/) noexcept : frame_(run_queue.running) {}

    [[nodiscard]] Frame& frame() const noexcept { return *frame_; }

private:
    Frame* frame_;
};

/// Makes `child` the leaf of the running chain.
inline void enter(Frame& parent, Frame& child) noexcept {
    parent.set_child(&child);
    child.parent = &parent;
    run_queue.successor = &child;
}

/// Starts a joinable chain.
void launch(Frame& root) noexcept;

/// Passes control on from a frame that has reached its end.
void finish(Frame& frame) noexcept;

/// Destroys `frame` and all that it awaits, innermost first. None of them may be running.
void destroy_chain(Frame& frame) noexcept;

/// Destroys a launched chain: now, or at its next wait if it is the one running.
void discard(Frame& root) noexcept;

/// Tells its group that `member` has finished.
void leave_group(Frame& member) noexcept;

/// Lets a joinable chain clean up after itself.
void detach(Frame& root) noexcept;

[[nodiscard]] Frame& leaf_of(Frame& frame) noexcept;

/// Throws `TaskError`.
[[noreturn]] void misuse(const char* message);

} // namespace r2::detail
