#pragma once

#include <r2/result.hpp>
#include <r2/task/detail/frame.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace r2 {

template <typename T = void>
class task;

/// A fault in the program's use of tasks, such as a deadlock. Nothing else in this library throws it.
class TaskError : public std::exception {
public:
    explicit TaskError(const char* message) noexcept : message_(message) {}
    [[nodiscard]] const char* what() const noexcept override { return message_; }

private:
    const char* message_;
};

namespace detail {

class PromiseBase : public Frame {
public:
    struct Start : std::suspend_always {
        // Finds the promise through the queue, since a member would grow every coroutine.
        static void await_suspend(std::coroutine_handle<> handle) noexcept {
            run_queue.newest->locate(handle);
        }
    };

    struct Finish : std::suspend_always {
        static void await_suspend(Caller caller) noexcept { finish(caller.frame()); }
    };

    Start initial_suspend() noexcept {
        run_queue.newest = this;
        return {};
    }

    static Finish final_suspend() noexcept { return {}; }
};

template <typename T>
class Promise : public PromiseBase {
    static_assert(!std::is_reference_v<T>, "return a pointer or a std::reference_wrapper");
    static_assert(alignof(T) <= alignof(std::max_align_t), "a coroutine frame cannot be over-aligned");

public:
    task<T> get_return_object() noexcept { return task<T>(*this); }
    void return_value(T value) { value_.emplace(std::move(value)); }

    T take() {
        rethrow_if_failed();
        return std::move(*value_);
    }

private:
    std::optional<T> value_;
};

template <>
class Promise<void> : public PromiseBase {
public:
    task<> get_return_object() noexcept;
    static void return_void() noexcept {}
    void take() const { rethrow_if_failed(); }
};

/// Runs a task as the child of the awaiting one.
template <typename T>
class Call : public std::suspend_always {
public:
    explicit Call(Promise<T>& callee) noexcept : callee_(&callee) {}

    void await_suspend(Caller caller) const noexcept { enter(caller.frame(), *callee_); }

    T await_resume() const {
        callee_->parent->set_child(nullptr);
        const task<T> owner(*callee_);
        return callee_->take();
    }

private:
    Promise<T>* callee_;
};

} // namespace detail

/// A coroutine that yields a `T`. It does nothing until it is awaited, spawned or run.
///
/// A task can be cancelled wherever it waits. Its locals are then destroyed, as by a `return`.
template <typename T>
class [[nodiscard("a task does nothing until it is awaited, spawned or run")]] task {
public:
    using promise_type = detail::Promise<T>;
    using value_type = T;

    explicit task(promise_type& promise) noexcept : promise_(&promise) {}

    /// Runs the task to its end, and gives its result or rethrows its exception.
    detail::Call<T> operator co_await() && { return detail::Call<T>(std::move(*this).release()); }

    /// Hands the coroutine over to the scheduler.
    [[nodiscard]] promise_type& release() && {
        if (promise_ == nullptr) [[unlikely]] {
            detail::misuse("a task was started twice, or after it was moved from");
        }
        return *promise_.release();
    }

private:
    struct Destroy {
        void operator()(promise_type* promise) const noexcept { promise->destroy(); }
    };

    std::unique_ptr<promise_type, Destroy> promise_;
};

inline task<> detail::Promise<void>::get_return_object() noexcept {
    return task<>(*this);
}

/// The task that `spawn`, `run` and `with_timeout` make of their argument.
template <typename T>
task<T> as_task(task<T> work) noexcept {
    return work;
}

/// A task that awaits one operation, such as `channel.receive()`.
template <typename Operation>
auto as_task(Operation operation) -> task<decltype(operation.await_resume())> {
    co_return co_await operation;
}

/// A task that calls `function` and keeps it alive, so that a coroutine lambda's captures stay valid.
template <std::invocable Function>
auto as_task(Function function) -> task<typename std::invoke_result_t<Function&>::value_type> {
    co_return co_await function();
}

/// A task, an operation that can be awaited, or a function without parameters that returns a task.
template <typename W>
concept Work = requires(W work) { r2::as_task(std::move(work)); };

/// What awaiting `W` gives.
template <Work W>
using ValueOf = typename decltype(r2::as_task(std::declval<W>()))::value_type;

namespace detail {

template <typename T>
struct FallibleOf {
    using type = Result<T>;
};

template <typename T>
struct FallibleOf<Result<T>> {
    using type = Result<T>;
};

} // namespace detail

/// `Result<T>`, or `T` itself if that is a `Result` already.
template <typename T>
using Fallible = typename detail::FallibleOf<T>::type;

namespace detail {

/// What `produce()` returns, which may be nothing, as a successful `Result`.
template <std::invocable Produce>
Fallible<std::invoke_result_t<Produce>> as_result(Produce produce) {
    if constexpr (std::is_void_v<std::invoke_result_t<Produce>>) {
        produce();
        return {};
    } else {
        return produce();
    }
}

} // namespace detail
} // namespace r2
