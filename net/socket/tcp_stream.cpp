#include <r2/net/tcp_stream.hpp>

#include <r2/task/select.hpp>
#include <r2/task/time.hpp>

#include "socket/attached.hpp"
#include "socket/operations.hpp"

namespace r2::net {
namespace {

using namespace std::chrono_literals;
using detail::Attached;
using detail::SharedEngine;

// One address that stays silent must leave time for the host's others.
constexpr std::chrono::milliseconds patience_per_address = 5s;

/// Without an `engine`, it uses the shared stack's.
task<Result<TcpStream>> connect_to_host(SharedEngine engine, std::string host, std::uint16_t port,
                                        TcpOptions options) {
    if (engine == nullptr) {
        const auto shared = co_await Stack::shared();
        if (!shared) {
            co_return fail(shared.error());
        }
        engine = detail::Engine::of(*shared);
    }
    const auto answer = co_await detail::resolve(engine, std::move(host));
    if (!answer) {
        co_return fail(answer.error());
    }
    for (auto addresses = answer->addresses();; addresses = addresses.subspan(1)) {
        const bool is_last = addresses.size() == 1;
        const auto deadline = is_last ? r2::never : r2::now() + patience_per_address;
        auto stream = co_await detail::connect(engine, {addresses.front(), port}, options, deadline);
        if (stream || is_last) {
            co_return stream;
        }
    }
}

/// Applies `transfer` to what is left of `bytes` until nothing is.
template <typename Bytes, typename Transfer>
task<Result<>> transfer_all(Attached<TcpSocket>& state, Bytes bytes, Transfer transfer) {
    return state.when_ready([bytes, transfer](TcpSocket& socket) mutable -> Result<> {
        while (!bytes.empty()) {
            const auto count = (socket.*transfer)(bytes);
            if (!count || *count == 0) {
                return fail(count ? Error::unexpected_end : count.error());
            }
            bytes = bytes.subspan(*count);
        }
        return {};
    });
}

} // namespace

task<Result<TcpStream>> detail::connect(SharedEngine engine, Endpoint remote, TcpOptions options,
                                        Clock::time_point deadline) {
    Engine::Running* const running = engine->running();
    if (running == nullptr) {
        co_return fail(Error::network_down);
    }
    auto socket = running->ports.connect(remote, options);
    if (!socket) {
        co_return fail(socket.error());
    }
    auto state = std::make_unique<Attached<TcpSocket>>(std::move(engine), std::move(*socket));
    while (would_block(state->socket().connected())) {
        if (r2::now() >= deadline) {
            co_return fail(Error::timed_out);
        }
        co_await select(state->changed().wait(), sleep_until(deadline));
    }
    if (const auto connected = state->socket().connected(); !connected) {
        co_return fail(connected.error());
    }
    co_return TcpStream(std::move(state));
}

task<Result<TcpStream>> Stack::connect(std::string_view host, std::uint16_t port, TcpOptions options) const {
    return connect_to_host(engine_, std::string(host), port, options);
}

task<Result<TcpStream>> Stack::connect(Endpoint remote, TcpOptions options) const {
    return detail::connect(engine_, remote, options);
}

Result<TcpListener> Stack::listen(std::uint16_t port, const TcpOptions& options,
                                  std::uint16_t backlog) const {
    detail::Engine::Running* const running = engine_->running();
    if (running == nullptr) {
        return fail(Error::network_down);
    }
    return detail::attach<TcpListener>(engine_, running->ports.listen(port, options, backlog));
}

task<Result<TcpStream>> TcpStream::connect(std::string_view host, std::uint16_t port, TcpOptions options) {
    return connect_to_host(nullptr, std::string(host), port, options);
}

TcpStream::TcpStream(std::unique_ptr<Attached<TcpSocket>> state) noexcept : state_(std::move(state)) {}
TcpStream::TcpStream(TcpStream&& other) noexcept = default;
TcpStream& TcpStream::operator=(TcpStream&& other) noexcept = default;
TcpStream::~TcpStream() = default;

task<Result<std::size_t>> TcpStream::read(std::span<std::byte> buffer) {
    return state_->when_ready([buffer](TcpSocket& socket) { return socket.read(buffer); });
}

task<Result<>> TcpStream::read_exactly(std::span<std::byte> buffer) {
    return transfer_all(*state_, buffer, &TcpSocket::read);
}

task<Result<>> TcpStream::write(std::span<const std::byte> data) {
    return transfer_all(*state_, data, &TcpSocket::write);
}

task<Result<>> TcpStream::shutdown() {
    return state_->when_ready([](TcpSocket& socket) {
        socket.shutdown();
        const auto flushed = socket.flushed();
        return detail::would_block(flushed) ? Result<>() : flushed;
    });
}

task<Result<>> TcpStream::flush() {
    return state_->when_ready([](const TcpSocket& socket) { return socket.flushed(); });
}

void TcpStream::abort() noexcept {
    state_->socket().abort();
    state_->changed().notify_all();
}

Result<std::size_t> TcpStream::try_read(std::span<std::byte> buffer) noexcept {
    return state_->socket().read(buffer);
}

Result<std::size_t> TcpStream::try_write(std::span<const std::byte> data) noexcept {
    return state_->socket().write(data);
}

Endpoint TcpStream::local() const noexcept {
    return state_->socket().local();
}

Endpoint TcpStream::remote() const noexcept {
    return state_->socket().remote();
}

TcpListener::TcpListener(std::unique_ptr<Attached<TcpAcceptor>> state) noexcept : state_(std::move(state)) {}
TcpListener::TcpListener(TcpListener&& other) noexcept = default;
TcpListener& TcpListener::operator=(TcpListener&& other) noexcept = default;
TcpListener::~TcpListener() = default;

task<Result<TcpStream>> TcpListener::accept() {
    return state_->when_ready([&engine = state_->engine()](TcpAcceptor& acceptor) {
        return detail::attach<TcpStream>(engine, acceptor.accept());
    });
}

Result<TcpStream> TcpListener::try_accept() {
    return detail::attach<TcpStream>(state_->engine(), state_->socket().accept());
}

std::uint16_t TcpListener::port() const noexcept {
    return state_->socket().port();
}

} // namespace r2::net
