#include <r2/net/interface.hpp>

#include <new>

#include "ip/stack.hpp"

namespace r2::net {

Result<Interface> Interface::open(FrameSink& sink, const InterfaceOptions& options) noexcept {
    auto* stack = new (std::nothrow) detail::Stack(sink, options);
    if (stack == nullptr) {
        return fail(Error::out_of_memory);
    }
    return Interface{stack};
}

void Interface::Destroy::operator()(detail::Stack* stack) const noexcept {
    stack->shut_down();
    stack->release();
}

void Interface::receive(std::span<const std::byte> frame, Time now) noexcept {
    stack_->receive(frame, now);
}

void Interface::poll(Time now) noexcept {
    stack_->poll(now);
}

Time Interface::next_deadline() const noexcept {
    return stack_->next_deadline();
}

const Ipv4Settings& Interface::ipv4() const noexcept {
    return stack_->ip.options().ipv4;
}

void Interface::set_ipv4(const Ipv4Settings& settings) noexcept {
    stack_->ip.set_ipv4(settings);
    stack_->tcp.drop_foreign_connections();
}

void Interface::add_neighbor(Ipv4Address address, MacAddress mac) noexcept {
    stack_->ip.add_neighbor(address, mac);
}

std::uint64_t Interface::random() noexcept {
    return stack_->ip.secret().random();
}

bool Interface::uses_tcp_port(std::uint16_t port) const noexcept {
    return stack_->tcp.uses_port(port);
}

bool Interface::is_draining() const noexcept {
    return stack_->tcp.is_draining();
}

} // namespace r2::net
