#include <r2/net/datagram_socket.hpp>

#include <new>

#include "ip/stack.hpp"

namespace r2::net {
namespace {

using detail::DatagramPort;

Result<DatagramPort*> bind(detail::Stack& stack, wire::Protocol protocol, std::uint16_t number,
                           std::uint32_t receive_buffer) noexcept {
    const auto is_free = [&](std::uint16_t port) { return stack.find_port(protocol, port) == nullptr; };
    const Result<std::uint16_t> chosen = stack.ip.secret().choose_port(number, is_free);
    if (!chosen) {
        return fail(chosen.error());
    }
    auto* port = new (std::nothrow) DatagramPort(stack.ip, protocol, *chosen, receive_buffer);
    if (port == nullptr) {
        return fail(Error::out_of_memory);
    }
    stack.datagram_ports.push_back(*port);
    return port;
}

} // namespace

Result<DatagramSocket> DatagramSocket::udp(Interface& interface, std::uint16_t port,
                                           std::uint32_t receive_buffer) noexcept {
    const Result<DatagramPort*> bound = bind(*interface.stack_, wire::Protocol::udp, port, receive_buffer);
    return bound ? Result<DatagramSocket>{DatagramSocket{*interface.stack_, **bound}} : fail(bound.error());
}

Result<DatagramSocket> DatagramSocket::echo(Interface& interface, std::uint32_t receive_buffer) noexcept {
    const Result<DatagramPort*> bound = bind(*interface.stack_, wire::Protocol::icmp, 0, receive_buffer);
    return bound ? Result<DatagramSocket>{DatagramSocket{*interface.stack_, **bound}} : fail(bound.error());
}

DatagramSocket::DatagramSocket(detail::Stack& stack, DatagramPort& port) noexcept
    : port_(&port, Destroy{stack.share()}) {}

void DatagramSocket::Destroy::operator()(DatagramPort* port) const noexcept {
    delete port;
    stack->release();
}

Result<> DatagramSocket::send(Endpoint to, std::span<const std::byte> payload) noexcept {
    return port_->send(to, payload);
}

Result<Datagram> DatagramSocket::receive(std::span<std::byte> buffer) noexcept {
    return port_->receive(buffer);
}

void DatagramSocket::set_waker(Waker waker) noexcept {
    port_->set_waker(waker);
}

std::uint16_t DatagramSocket::port() const noexcept {
    return port_->number();
}

} // namespace r2::net
