#include "dhcp/client.hpp"

#include <algorithm>
#include <limits>

namespace r2::net::dhcp {
namespace {

using namespace std::chrono_literals;

// RFC 2131, section 4.1 suggests 4 s for slow networks; a program that starts should not wait so long.
constexpr Time first_wait = 1s;
constexpr unsigned max_doublings = 6;
constexpr unsigned max_jitter_ms = 256;
constexpr unsigned max_requests = 4;

constexpr Time min_renewal_wait = 60s; // Section 4.4.5.

// These two keep a faulty server from making us flood the network.
constexpr Time pause_after_refusal = 1s;
constexpr Time min_lease = 10s;

constexpr Endpoint all_servers{Ipv4Address::broadcast(), server_port};

bool is_usable(const Reply& reply) {
    const Settings& settings = reply.settings;
    return is_host_address(settings.address) && is_host_address(reply.server) &&
           (settings.netmask.is_unspecified() || is_netmask(settings.netmask));
}

} // namespace

std::optional<Client::Datagram> Client::poll(Time now) noexcept {
    if (state_ == State::stopped || now < deadline_) {
        return std::nullopt;
    }
    advance(now);
    if (tries_ == 0) {
        first_try_ = now;
    }
    deadline_ = next_try(now);
    ++tries_;

    const auto seconds =
        std::min<Time::rep>((now - first_try_) / 1s, std::numeric_limits<std::uint16_t>::max());
    Request request{.type = state_ == State::selecting ? Type::discover : Type::request,
                    .transaction = transaction_,
                    .seconds = static_cast<std::uint16_t>(seconds),
                    .client = mac_,
                    .current_address = settings_.address};
    if (state_ == State::requesting) { // Section 4.3.2: in no other state.
        request.wanted_address = offered_;
        request.server = server_;
    }
    return Datagram{state_ == State::renewing ? Endpoint{server_, server_port} : all_servers,
                    write_request(request)};
}

void Client::receive(std::span<const std::byte> message, Time now) noexcept {
    const auto reply = read_reply(message);
    if (!reply || tries_ == 0 || reply->transaction != transaction_ || reply->client != mac_) {
        return;
    }
    if (state_ == State::selecting) {
        if (reply->type == Type::offer && is_usable(*reply)) {
            server_ = reply->server;
            offered_ = reply->settings.address;
            enter(State::requesting, now);
        }
        return;
    }
    // Some servers leave their identifier out of a refusal.
    if (state_ != State::rebinding && reply->server != server_ && !reply->server.is_unspecified()) {
        return;
    }
    if (reply->type == Type::nak) {
        enter(State::selecting, now + pause_after_refusal);
    } else if (reply->type == Type::ack && is_usable(*reply) && reply->lease_time > 0s) {
        bind(*reply);
    }
}

std::optional<Client::Datagram> Client::release() noexcept {
    const Ipv4Address address = settings_.address;
    enter(State::stopped, never);
    if (address.is_unspecified()) {
        return std::nullopt;
    }
    // A broadcast leaves at once, where the server's address might need ARP from a stack that is closing.
    return Datagram{all_servers, write_request({.type = Type::release,
                                                .transaction = transaction_,
                                                .client = mac_,
                                                .current_address = address,
                                                .server = server_})};
}

/// Enters the state that the time calls for.
void Client::advance(Time now) noexcept {
    if (settings_.address.is_unspecified()) {
        if (state_ == State::requesting && tries_ == max_requests) {
            enter(State::selecting, now);
        }
        return;
    }
    State due = State::renewing;
    if (now >= rebind_at_) {
        due = now >= expiry_ ? State::selecting : State::rebinding;
    }
    if (due != state_) {
        enter(due, now);
    }
}

void Client::enter(State state, Time deadline) noexcept {
    state_ = state;
    deadline_ = deadline;
    tries_ = 0;
    if (state != State::requesting) { // A request belongs to its offer's transaction.
        ++transaction_;
    }
    if (state == State::selecting || state == State::stopped) {
        settings_ = {};
    }
}

void Client::bind(const Reply& ack) noexcept {
    server_ = ack.server;
    settings_ = ack.settings;
    if (settings_.netmask.is_unspecified()) {
        settings_.netmask = default_netmask;
    }
    // Section 4.4.5. The times count from our request, and the server's are used if they are in order.
    const auto stated_or = [](Time stated, Time limit, Time otherwise) {
        return stated > 0s && stated < limit ? stated : std::min(otherwise, limit);
    };
    const Time lease = std::max<Time>(ack.lease_time, min_lease);
    const Time rebinding = stated_or(ack.rebinding_time, lease, lease * 7 / 8);
    const Time renewal = stated_or(ack.renewal_time, rebinding, lease / 2);
    expiry_ = first_try_ + lease;
    rebind_at_ = first_try_ + rebinding;
    enter(State::bound, first_try_ + renewal);
}

Time Client::next_try(Time now) const noexcept {
    if (state_ == State::renewing || state_ == State::rebinding) {
        const Time end = state_ == State::renewing ? rebind_at_ : expiry_;
        return std::min(now + std::max((end - now) / 2, min_renewal_wait), end);
    }
    // The jitter parts machines that were switched on together.
    return now + first_wait * (1U << std::min(tries_, max_doublings)) + Time{transaction_ % max_jitter_ms};
}

} // namespace r2::net::dhcp
