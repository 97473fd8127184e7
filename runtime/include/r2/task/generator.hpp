#pragma once

#include <coroutine>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace r2 {

/// A coroutine that produces values with `co_yield` as they are asked for: a range that can be read once.
/// It needs no scheduler and cannot `co_await`. An exception reaches the reader.
template <typename T>
class [[nodiscard]] generator {
    static_assert(!std::is_reference_v<T>, "yield a pointer or a std::reference_wrapper");

public:
    class promise_type {
    public:
        generator get_return_object() noexcept { return generator(*this); }
        static std::suspend_always initial_suspend() noexcept { return {}; }
        static std::suspend_always final_suspend() noexcept { return {}; }
        static void return_void() noexcept {}
        [[noreturn]] static void unhandled_exception() { throw; }
        void await_transform() = delete;

        std::suspend_always yield_value(T value) {
            value_.emplace(std::move(value));
            return {};
        }

    private:
        friend generator;
        std::optional<T> value_;
    };

    class iterator {
    public:
        using value_type = T;
        using difference_type = std::ptrdiff_t;

        explicit iterator(std::coroutine_handle<promise_type> handle) noexcept : handle_(handle) {}

        T& operator*() const noexcept { return *handle_.promise().value_; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return handle_.done(); }
        void operator++(int) { ++*this; }

        iterator& operator++() {
            handle_.resume();
            return *this;
        }

    private:
        std::coroutine_handle<promise_type> handle_;
    };

    /// Runs to the next value. A second loop goes on behind the last value that the first one saw.
    iterator begin() {
        const Handle handle = Handle::from_promise(*promise_);
        if (!handle.done()) {
            handle.resume();
        }
        return iterator(handle);
    }

    static std::default_sentinel_t end() noexcept { return {}; }

private:
    using Handle = std::coroutine_handle<promise_type>;

    struct Destroy {
        void operator()(promise_type* promise) const noexcept { Handle::from_promise(*promise).destroy(); }
    };

    explicit generator(promise_type& promise) noexcept : promise_(&promise) {}

    std::unique_ptr<promise_type, Destroy> promise_;
};

} // namespace r2
