#include <algorithm>
#include <vector>

#include <r2/task/time.hpp>

#include "socket/attached.hpp"

namespace r2::net {
namespace {

using detail::SharedEngine;

task<Result<PingReply>> ping_address(SharedEngine engine, Ipv4Address address, PingOptions options) {
    detail::Engine::Running* const running = engine->running();
    if (running == nullptr) {
        co_return fail(Error::network_down);
    }
    const bool is_local = address.is_loopback() || address == running->addressing.settings().address;
    if (engine->link_traits().guest && !is_local) {
        co_return fail(Error::not_the_driver);
    }
    // An echo socket is used just as a UDP one is.
    auto socket = detail::attach<UdpSocket>(engine, DatagramSocket::echo(running->interface));
    if (!socket) {
        co_return fail(socket.error());
    }

    std::vector<std::byte> payload(options.size);
    std::ranges::generate(payload, [next = 0U]() mutable { return static_cast<std::byte>(next++); });
    const auto start = r2::now();
    const auto deadline = deadline_after(options.timeout);
    if (const auto sent = socket->send({address, options.sequence}, payload); !sent) {
        co_return fail(sent.error());
    }

    std::vector<std::byte> buffer(payload.size());
    while (true) {
        const auto reply = co_await with_deadline(deadline, socket->receive(buffer));
        if (!reply) {
            co_return fail(reply.error());
        }
        if (reply->from.port == options.sequence && std::ranges::equal(reply->payload, payload)) {
            co_return PingReply{reply->from.address, r2::now() - start, reply->time_to_live};
        }
    }
}

task<Result<PingReply>> ping_host(SharedEngine engine, task<Result<Ipv4Address>> search,
                                  PingOptions options) {
    const auto address = co_await std::move(search);
    if (!address) {
        co_return fail(address.error());
    }
    co_return co_await ping_address(std::move(engine), *address, options);
}

} // namespace

task<Result<PingReply>> Stack::ping(std::string_view host, PingOptions options) const {
    return ping_host(engine_, resolve(host), options);
}

task<Result<PingReply>> Stack::ping(Ipv4Address address, PingOptions options) const {
    return ping_address(engine_, address, options);
}

} // namespace r2::net
