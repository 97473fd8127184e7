#include <r2/net/tcp_socket.hpp>

#include <new>

#include "ip/stack.hpp"
#include "tcp/listener.hpp"

namespace r2::net {

using detail::Connection;
using detail::Listener;

Result<TcpSocket> TcpSocket::connect(Interface& interface, Endpoint remote, const TcpOptions& options,
                                     std::uint16_t local_port) noexcept {
    const Result<Connection*> connection = interface.stack_->tcp.connect(remote, options, local_port);
    if (!connection) {
        return fail(connection.error());
    }
    return TcpSocket{*interface.stack_, **connection};
}

TcpSocket::TcpSocket(detail::Stack& stack, Connection& connection) noexcept
    : connection_(&connection, Release{stack.share()}) {}

void TcpSocket::Release::operator()(Connection* connection) const noexcept {
    connection->orphan();
    stack->release();
}

Result<> TcpSocket::connected() const noexcept {
    return connection_->connected();
}

Result<std::size_t> TcpSocket::read(std::span<std::byte> buffer) noexcept {
    return connection_->read(buffer);
}

Result<std::span<const std::byte>> TcpSocket::peek() const noexcept {
    return connection_->peek();
}

void TcpSocket::consume(std::size_t count) noexcept {
    connection_->consume(count);
}

Result<std::size_t> TcpSocket::write(std::span<const std::byte> data) noexcept {
    return connection_->write(data);
}

Result<> TcpSocket::flushed() const noexcept {
    return connection_->flushed();
}

void TcpSocket::shutdown() noexcept {
    connection_->shutdown();
}

void TcpSocket::abort() noexcept {
    connection_->abort(Error::connection_aborted);
}

void TcpSocket::set_waker(Waker waker) noexcept {
    connection_->set_waker(waker);
}

TcpState TcpSocket::state() const noexcept {
    return connection_->state();
}

Endpoint TcpSocket::local() const noexcept {
    return connection_->flow().local;
}

Endpoint TcpSocket::remote() const noexcept {
    return connection_->flow().remote;
}

Result<TcpAcceptor> TcpAcceptor::listen(Interface& interface, std::uint16_t port, const TcpOptions& options,
                                        std::uint16_t backlog) noexcept {
    detail::Stack& stack = *interface.stack_;
    const Result<std::uint16_t> chosen = stack.ip.secret().choose_port(
        port, [&](std::uint16_t candidate) { return stack.tcp.find_listener(candidate) == nullptr; });
    if (!chosen) {
        return fail(chosen.error());
    }
    auto* listener = new (std::nothrow) Listener(stack.tcp, *chosen, options, backlog);
    if (listener == nullptr) {
        return fail(Error::out_of_memory);
    }
    stack.tcp.add_listener(*listener);
    return TcpAcceptor{stack, *listener};
}

TcpAcceptor::TcpAcceptor(detail::Stack& stack, Listener& listener) noexcept
    : listener_(&listener, Destroy{stack.share()}) {}

void TcpAcceptor::Destroy::operator()(Listener* listener) const noexcept {
    delete listener;
    stack->release();
}

Result<TcpSocket> TcpAcceptor::accept() noexcept {
    const Result<Connection*> connection = listener_->accept();
    if (!connection) {
        return fail(connection.error());
    }
    return TcpSocket{*listener_.get_deleter().stack, **connection};
}

void TcpAcceptor::set_waker(Waker waker) noexcept {
    listener_->set_waker(waker);
}

std::uint16_t TcpAcceptor::port() const noexcept {
    return listener_->port();
}

} // namespace r2::net
