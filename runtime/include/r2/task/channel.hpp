#pragma once

#include <r2/task/detail/ring.hpp>
#include <r2/task/detail/waiter.hpp>

#include <cstddef>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace r2 {

/// The capacity of a channel whose senders never wait.
inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

/// A queue between any number of tasks. Values and waiting tasks are served in order of arrival, and a
/// value that was sent is never lost to a time-out, a `select` or a cancelled receiver.
template <typename T>
class Channel {
    static_assert(std::is_nothrow_move_constructible_v<T>, "a move that throws could lose a value");

public:
    class [[nodiscard]] Send : public detail::Waiter {
    public:
        Send(Channel& channel, T&& value) noexcept : channel_(&channel), value_(std::move(value)) {}

        bool await_ready() {
            delivered_ = channel_->try_send(std::move(value_));
            return delivered_ || channel_->closed_;
        }

        void await_suspend(detail::Caller caller) noexcept {
            park(caller);
            channel_->senders_.add(*this);
        }

        bool await_resume() noexcept {
            unlink();
            return delivered_;
        }

    private:
        friend Channel;

        T&& deliver() noexcept {
            delivered_ = true;
            return std::move(value_);
        }

        Channel* channel_;
        T value_;
        bool delivered_ = false;
    };

    class [[nodiscard]] Receive : public detail::Waiter {
    public:
        explicit Receive(Channel& channel) noexcept { stash(&channel); }
        Receive(Receive&&) noexcept = default;
        Receive(const Receive&) = delete;
        Receive& operator=(const Receive&) = delete;
        Receive& operator=(Receive&&) = delete;

        ~Receive() {
            if (holds_grant() && value_) {
                channel().put_back(std::move(*value_));
            }
        }

        bool await_ready() noexcept {
            channel().take_into(value_);
            return value_ || channel().closed_;
        }

        void await_suspend(detail::Caller caller) noexcept {
            channel().receivers_.add(*this);
            park(caller);
        }

        std::optional<T> await_resume() noexcept {
            unlink();
            return std::move(value_);
        }

    private:
        friend Channel;

        /// Known before the wait, and again once there is a value.
        [[nodiscard]] Channel& channel() const noexcept { return *static_cast<Channel*>(stashed()); }

        void accept(Channel& source, T&& value) noexcept {
            stash(&source);
            value_.emplace(std::move(value));
        }

        std::optional<T> value_;
    };

    /// With no capacity, a sender waits until a receiver takes its value. Memory is taken as it fills.
    /// Destroying a channel closes it.
    explicit Channel(std::size_t capacity = 0) noexcept : capacity_(capacity) {}

    /// Waits for room. Gives false, and drops the value, if the channel is closed.
    Send send(T value) noexcept { return Send(*this, std::move(value)); }

    /// Waits for a value. Gives none once the channel is closed and empty.
    Receive receive() noexcept { return Receive(*this); }

    /// Sends if that takes no waiting. Otherwise it returns false and leaves `value` alone.
    bool try_send(T&& value) {
        if (closed_) {
            return false;
        }
        if (hand_to_receiver(value)) {
            return true;
        }
        if (buffer_.size() >= capacity_) {
            return false;
        }
        buffer_.push_back(std::move(value));
        return true;
    }

    bool try_send(const T& value) { return try_send(T(value)); }

    /// A value, if one can be had without waiting.
    std::optional<T> try_receive() noexcept {
        std::optional<T> value;
        take_into(value);
        return value;
    }

    /// Fails waiting and later sends. Receivers still get what is buffered.
    void close() noexcept {
        closed_ = true;
        senders_.wake_all();
        receivers_.wake_all();
    }

    [[nodiscard]] bool closed() const noexcept { return closed_; }
    [[nodiscard]] std::size_t size() const noexcept { return buffer_.size(); }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }

    /// Is a task waiting for a value?
    [[nodiscard]] bool has_receiver() const noexcept { return !receivers_.empty(); }

private:
    bool hand_to_receiver(T& value) noexcept {
        Receive* receiver = receivers_.wake_one();
        if (receiver != nullptr) {
            receiver->accept(*this, std::move(value));
        }
        return receiver != nullptr;
    }

    void take_into(std::optional<T>& target) noexcept {
        if (buffer_.empty()) {
            if (Send* sender = senders_.wake_one()) {
                target.emplace(sender->deliver());
            }
            return;
        }
        buffer_.pop_front_into(target);
        if (buffer_.size() < capacity_) {
            if (Send* sender = senders_.wake_one()) {
                buffer_.push_back(sender->deliver());
            }
        }
    }

    // Takes back the value of a receiver that was cancelled before it could run, even beyond the capacity.
    void put_back(T&& value) {
        if (!hand_to_receiver(value)) {
            buffer_.push_front(std::move(value));
        }
    }

    detail::Ring<T> buffer_;
    detail::WaitQueue<Send> senders_;
    detail::WaitQueue<Receive> receivers_;
    std::size_t capacity_;
    bool closed_ = false;
};

} // namespace r2
