#include "dns/lookup.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace r2::net::dns {
namespace {

using namespace std::chrono_literals;

// How long each try at one server may take. TCP repeats by itself.
constexpr std::array<Time, 4> udp_waits{1s, 1s, 2s, 4s};
constexpr std::array<Time, 1> tcp_waits{8s};

} // namespace

Lookup::Lookup(const Name& name, const NameServers& servers, Transport transport,
               std::uint64_t random) noexcept
    : question_{static_cast<std::uint16_t>(random), name}, random_(random), transport_(transport) {
    std::ranges::transform(servers, servers_.begin(), [](Ipv4Address address) { return Server{address}; });
}

std::optional<Lookup::Query> Lookup::poll(Time now) noexcept {
    if (outcome_ || now < deadline_) {
        return std::nullopt;
    }
    const auto waits = transport_ == Transport::udp ? std::span<const Time>(udp_waits) : tcp_waits;

    // Every server gets a try before any gets another.
    const auto tries = [&](const Server& server) {
        return server.address.is_unspecified() ? waits.size() : server.tries;
    };
    Server& server = *std::ranges::min_element(servers_, {}, tries);
    if (tries(server) == waits.size()) {
        outcome_ = fail(error_);
        return std::nullopt;
    }
    if (error_ == Error::no_name_server) {
        error_ = Error::name_server_silent;
    }
    current_ = static_cast<std::size_t>(&server - servers_.data());
    deadline_ = now + waits[server.tries++];
    // A repeated query keeps its id, so a late reply to the first still counts.
    return Query{server.address, transport_, write_query(question_, query_)};
}

void Lookup::receive(Endpoint from, std::span<const std::byte> message) noexcept {
    const auto* const server = std::ranges::find(servers_, from.address, &Server::address);
    if (outcome_ || from.port != server_port || from.address.is_unspecified() || server == servers_.end()) {
        return;
    }
    const auto index = static_cast<std::size_t>(server - servers_.data());

    using enum Reply::Kind;
    Reply reply = read_reply(question_, message);
    if (transport_ == Transport::tcp && (reply.kind == unrelated || reply.kind == truncated)) {
        reply.kind = malformed; // Nothing better will come on this connection.
    }
    switch (reply.kind) {
    case unrelated: break;
    case malformed: drop_server(index, Error::malformed_reply); break;
    case server_failure: drop_server(index, Error::name_server_failure); break;
    case truncated: // RFC 2181, section 9.
        transport_ = Transport::tcp;
        start_over(index);
        break;
    case alias:
        time_to_live_ = std::min(time_to_live_, reply.answer.time_to_live);
        question_ = reply.next;
        random_ = std::rotr(random_, 16);
        question_.id = static_cast<std::uint16_t>(random_);
        start_over(index);
        break;
    case no_such_name: outcome_ = fail(Error::name_not_found); break;
    case no_address: outcome_ = fail(Error::no_address_for_name); break;
    case addresses:
        reply.answer.time_to_live = std::min(time_to_live_, reply.answer.time_to_live);
        outcome_ = reply.answer;
        break;
    }
}

void Lookup::drop_server(std::size_t index, std::error_code reason) noexcept {
    std::span(servers_)[index].address = {};
    error_ = reason;
    if (index == current_) {
        deadline_ = {};
    }
}

void Lookup::start_over(std::size_t first_server) noexcept {
    std::swap(servers_.front(), std::span(servers_)[first_server]);
    for (Server& server : servers_) {
        server.tries = 0;
    }
    deadline_ = {};
}

} // namespace r2::net::dns
