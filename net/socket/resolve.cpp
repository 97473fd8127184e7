#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include <r2/net/byte_order.hpp>
#include <r2/task/time.hpp>

#include "dns/lookup.hpp"
#include "socket/attached.hpp"
#include "socket/operations.hpp"

namespace r2::net {
namespace {

using detail::Engine;
using detail::SharedEngine;

dns::Answer answer_of(Ipv4Address address) {
    return {.storage = {address}, .count = 1};
}

/// Each message has its length in front (RFC 1035, section 4.2.2).
task<Result<>> ask_over_tcp(SharedEngine engine, dns::Lookup& lookup, dns::Lookup::Query query) {
    const Endpoint server{query.server, dns::server_port};
    auto stream = co_await detail::connect(std::move(engine), server, {});
    if (!stream) {
        co_return fail(stream.error());
    }
    // Both writes fit a new connection's buffer, and a failure shows again in the read.
    std::array<std::byte, 2> length{};
    store_big_endian<std::uint16_t>(length.data(), static_cast<std::uint16_t>(query.message.size()));
    std::ignore = stream->try_write(length);
    std::ignore = stream->try_write(query.message);

    if (const auto read = co_await stream->read_exactly(length); !read) {
        co_return read;
    }
    std::vector<std::byte> reply(load_big_endian<std::uint16_t>(length.data()));
    const auto read = co_await stream->read_exactly(reply);
    if (read) {
        lookup.receive(server, reply);
    }
    co_return read;
}

task<Result<>> receive_over_udp(UdpSocket& socket, dns::Lookup& lookup) {
    std::array<std::byte, dns::max_udp_size> buffer{};
    const auto reply = co_await socket.receive(buffer);
    if (!reply) {
        co_return fail(reply.error());
    }
    lookup.receive(reply->from, reply->payload);
    co_return {};
}

task<Result<Ipv4Address>> first_address(task<Result<dns::Answer>> search) {
    const auto answer = co_await std::move(search);
    if (!answer) {
        co_return fail(answer.error());
    }
    co_return answer->addresses().front();
}

task<Result<std::vector<Ipv4Address>>> all_addresses(task<Result<dns::Answer>> search) {
    const auto answer = co_await std::move(search);
    if (!answer) {
        co_return fail(answer.error());
    }
    co_return std::vector(answer->addresses().begin(), answer->addresses().end());
}

task<Result<dns::Answer>> ask_servers(SharedEngine engine, Engine::Running& running, dns::Name name) {
    // A port of its own for each search makes replies harder to forge (RFC 5452, section 9.2).
    auto udp = Stack(engine).bind_udp();
    dns::Lookup lookup(name, running.addressing.settings().name_servers,
                       udp ? dns::Transport::udp : dns::Transport::tcp, running.interface.random());
    while (true) {
        const auto query = lookup.poll(detail::current_time());
        if (const auto& outcome = lookup.outcome()) {
            co_return *outcome;
        }
        const bool over_tcp = query && query->transport == dns::Transport::tcp;
        Result<> step;
        if (query && !over_tcp) {
            step = udp->send({query->server, dns::server_port}, query->message);
        }
        if (step) {
            auto exchange = over_tcp ? ask_over_tcp(engine, lookup, *query) : receive_over_udp(*udp, lookup);
            step = co_await with_deadline(Clock::time_point(lookup.deadline()), std::move(exchange));
        }
        if (!step && detail::current_time() < lookup.deadline()) {
            lookup.give_up_server(step.error() == Error::connection_refused ? Error::name_server_failure
                                                                            : step.error());
        }
    }
}

} // namespace

task<Result<dns::Answer>> detail::resolve(SharedEngine engine, std::string host) {
    if (const auto address = Ipv4Address::parse(host)) {
        co_return answer_of(*address);
    }
    const auto name = dns::Name::parse(host);
    if (!name) {
        co_return fail(name.error());
    }
    if (name->is_localhost()) {
        co_return answer_of(Ipv4Address::loopback());
    }
    Engine::Running* running = engine->running();
    if (running == nullptr) {
        co_return fail(Error::network_down);
    }
    if (const auto known = running->names.find(*name, current_time())) {
        co_return *known;
    }
    const auto answer = co_await ask_servers(engine, *running, *name);
    running = engine->running();
    if (answer && running != nullptr) {
        running->names.store(*name, *answer, current_time());
    }
    co_return answer;
}

task<Result<Ipv4Address>> Stack::resolve(std::string_view host) const {
    return first_address(detail::resolve(engine_, std::string(host)));
}

task<Result<std::vector<Ipv4Address>>> Stack::resolve_all(std::string_view host) const {
    return all_addresses(detail::resolve(engine_, std::string(host)));
}

} // namespace r2::net
