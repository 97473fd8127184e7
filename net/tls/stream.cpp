#include <array>
#include <utility>

#include <r2/net/tls.hpp>

#include "session.hpp"

namespace r2::tls {
namespace {

template <typename T>
bool needs_input(const Result<T>& step) {
    return !step && step.error() == net::Error::would_block;
}

/// Moves a session's bytes over a transport. Reading never writes, so the two directions cannot collide and
/// a cancelled read breaks nothing; an alert that it causes leaves with the next write.
class TlsStream final : public net::Stream {
public:
    TlsStream(std::unique_ptr<net::Stream> transport, Roots roots) noexcept
        : transport_(std::move(transport)), session_(std::move(roots)) {}

    task<Result<>> handshake(std::string host) {
        if (const Result<> started = session_.start(std::move(host)); !started) {
            co_return started;
        }
        while (true) {
            const Result<> step = session_.handshake();
            const Result<> sent = co_await flush(); // After a failure, this is the alert that says why.
            if (!needs_input(step)) {
                co_return step ? sent : step;
            }
            if (!sent) {
                co_return sent;
            }
            if (const Result<> received = co_await fill(); !received) {
                co_return received;
            }
        }
    }

    task<Result<std::size_t>> read(std::span<std::byte> buffer) override {
        while (true) {
            const Result<std::size_t> count = session_.decrypt(buffer);
            if (!needs_input(count)) {
                co_return count;
            }
            if (const Result<> received = co_await fill(); !received) {
                co_return fail(received.error());
            }
        }
    }

    task<Result<>> write(std::span<const std::byte> data) override {
        while (!data.empty()) {
            const Result<std::size_t> count = session_.encrypt(data);
            if (!count) {
                co_return fail(count.error());
            }
            data = data.subspan(*count);
            if (const Result<> sent = co_await flush(); !sent) {
                co_return sent;
            }
        }
        co_return {};
    }

    task<Result<>> shutdown() override {
        if (const Result<> closed = session_.close(); !closed) {
            co_return closed;
        }
        if (const Result<> sent = co_await flush(); !sent) {
            co_return sent;
        }
        co_return co_await transport_->shutdown();
    }

    void abort() noexcept override { transport_->abort(); }

private:
    task<Result<>> flush() {
        const std::string output = std::exchange(session_.output, {});
        if (output.empty()) {
            co_return {};
        }
        co_return co_await transport_->write(output);
    }

    task<Result<>> fill() {
        if (!session_.input.empty()) {
            co_return {};
        }
        const Result<std::size_t> count = co_await transport_->read(buffer_);
        if (!count || *count == 0) {
            co_return fail(count ? Error::truncated : count.error());
        }
        session_.input = std::span(buffer_).first(*count);
        co_return {};
    }

    std::unique_ptr<net::Stream> transport_;
    detail::Session session_;
    std::array<std::byte, 8192> buffer_{};
};

} // namespace

task<Result<std::unique_ptr<net::Stream>>> handshake(std::unique_ptr<net::Stream> transport, std::string host,
                                                     Roots roots) {
    auto stream = std::make_unique<TlsStream>(std::move(transport), std::move(roots));
    if (const Result<> done = co_await stream->handshake(std::move(host)); !done) {
        co_return fail(done.error());
    }
    co_return std::move(stream);
}

} // namespace r2::tls
