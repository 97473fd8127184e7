#pragma once

#include <concepts>
#include <list>
#include <memory>
#include <type_traits>

#include <r2/task/wait_list.hpp>

#include "socket/engine.hpp"

namespace r2::net::detail {

/// A socket's tie to its engine, which it keeps open, and to the tasks that wait for it.
class Attachment {
public:
    explicit Attachment(SharedEngine engine);
    Attachment(const Attachment&) = delete;
    Attachment(Attachment&&) = delete;
    Attachment& operator=(const Attachment&) = delete;
    Attachment& operator=(Attachment&&) = delete;
    virtual ~Attachment();

    virtual void begin_closing() noexcept {}

    /// Whether closing the stack now would lose nothing that was written.
    [[nodiscard]] virtual bool is_drained() const noexcept { return true; }

    [[nodiscard]] const SharedEngine& engine() const noexcept { return engine_; }
    [[nodiscard]] WaitList& changed() noexcept { return changed_; }

protected:
    [[nodiscard]] Waker waker() noexcept;

private:
    SharedEngine engine_;
    std::list<Attachment*>::iterator entry_;
    WaitList changed_;
};

template <typename T>
[[nodiscard]] bool would_block(const Result<T>& result) noexcept {
    return !result && result.error() == Error::would_block;
}

/// One of the core's sockets, at an address that stays the same when the user's handle moves.
template <typename Socket>
class Attached final : public Attachment {
public:
    Attached(SharedEngine engine, Socket socket) : Attachment(std::move(engine)), socket_(std::move(socket)) {
        socket_.set_waker(waker());
    }

    void begin_closing() noexcept override {
        if constexpr (std::same_as<Socket, TcpSocket>) {
            socket_.shutdown();
        }
    }

    [[nodiscard]] bool is_drained() const noexcept override {
        if constexpr (std::same_as<Socket, TcpSocket>) {
            return socket_.state() == TcpState::syn_sent || !would_block(socket_.flushed());
        }
        return true;
    }

    [[nodiscard]] Socket& socket() noexcept { return socket_; }

    /// Repeats `attempt(socket)`, each time the socket has changed, until it no longer would block.
    template <std::invocable<Socket&> Attempt>
    task<std::invoke_result_t<Attempt, Socket&>> when_ready(Attempt attempt) {
        do {
            if (auto result = attempt(socket_); !would_block(result)) {
                co_return result;
            }
        } while (co_await changed().wait());
        co_return fail(std::errc::operation_canceled);
    }

private:
    Socket socket_;
};

/// The user's `Handle` for a socket that the core has opened, or the reason why it has not.
template <typename Handle, typename Socket>
[[nodiscard]] Result<Handle> attach(const SharedEngine& engine, Result<Socket> opened) {
    if (!opened) {
        return fail(opened.error());
    }
    return Handle(std::make_unique<Attached<Socket>>(engine, std::move(*opened)));
}

} // namespace r2::net::detail
