#include <r2/net/udp_socket.hpp>

#include "socket/attached.hpp"

namespace r2::net {

Result<UdpSocket> Stack::bind_udp(std::uint16_t port, std::uint32_t receive_buffer) const {
    detail::Engine::Running* const running = engine_->running();
    if (running == nullptr) {
        return fail(Error::network_down);
    }
    if (!is_driver()) {
        return fail(Error::not_the_driver);
    }
    return detail::attach<UdpSocket>(engine_, DatagramSocket::udp(running->interface, port, receive_buffer));
}

UdpSocket::UdpSocket(std::unique_ptr<detail::Attached<DatagramSocket>> state) noexcept
    : state_(std::move(state)) {}
UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

Result<> UdpSocket::send(Endpoint to, std::span<const std::byte> payload) noexcept {
    return state_->socket().send(to, payload);
}

task<Result<Datagram>> UdpSocket::receive(std::span<std::byte> buffer) {
    return state_->when_ready([buffer](DatagramSocket& socket) { return socket.receive(buffer); });
}

Result<Datagram> UdpSocket::try_receive(std::span<std::byte> buffer) noexcept {
    return state_->socket().receive(buffer);
}

std::uint16_t UdpSocket::port() const noexcept {
    return state_->socket().port();
}

} // namespace r2::net
