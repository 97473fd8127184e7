#include "tcp/tcp_layer.hpp"

#include <new>

#include "tcp/listener.hpp"

namespace r2::net::detail {

bool TcpLayer::receive(const wire::Ipv4Packet& packet) noexcept {
    const auto segment = TcpSegment::parse(packet.payload);
    if (!segment) {
        return true;
    }
    const Flow flow = Flow::of(packet.header, *segment);
    Connection* connection = table_.find(flow);
    if (connection != nullptr && !connection->is_superseded_by(*segment)) {
        connection->receive(packet, *segment);
        return true;
    }
    if (!segment->is_intact(packet, wire::sum(segment->payload))) {
        return true;
    }
    Listener* listener = find_listener(flow.local.port);
    if (listener == nullptr) {
        return false;
    }
    listener->receive(packet, *segment, connection);
    return true;
}

void TcpLayer::poll() noexcept {
    while (timers_.next_deadline() <= ip_.now()) {
        auto& connection = static_cast<Connection&>(*timers_.earliest());
        timers_.set(connection, never);
        schedule(connection);
    }
    while (Connection* connection = awaiting_poll_.front()) {
        const bool is_done = connection->state() == TcpState::closed || connection->poll();
        decltype(awaiting_poll_)::remove(*connection);
        if (!is_done) {
            schedule(*connection);
            return;
        }
        if (connection->is_finished()) {
            delete connection;
        } else if (connection->state() != TcpState::closed) {
            timers_.set(*connection, connection->next_deadline());
        }
    }
}

[[gnu::cold]] bool TcpLayer::uses_port(std::uint16_t port) const noexcept {
    bool is_used = find_listener(port) != nullptr;
    table_.for_each([&](const Connection& connection) {
        is_used =
            is_used || (connection.flow().local.port == port && connection.state() != TcpState::time_wait);
    });
    return is_used;
}

[[gnu::cold]] void TcpLayer::drop_foreign_connections() noexcept {
    table_.for_each([&](Connection& connection) {
        if (!ip_.is_local(connection.flow().local.address)) {
            connection.close(Error::network_down);
        }
    });
}

[[gnu::cold]] void TcpLayer::shut_down() noexcept {
    table_.for_each([](Connection& connection) { connection.abort(Error::network_down); });
    while (Listener* listener = listeners_.front()) {
        listener->unlink();
        listener->wake();
    }
}

[[gnu::cold]] Result<Connection*> TcpLayer::connect(Endpoint remote, const TcpOptions& options,
                                                    std::uint16_t local_port) noexcept {
    const Result<Ipv4Address> source = ip_.source_for(remote.address);
    if (!source) {
        return fail(source.error());
    }
    if (remote.port == 0 || ip_.is_broadcast(remote.address)) {
        return fail(Error::invalid_address);
    }
    // A caller who names the port may have few to choose from, so TIME-WAIT gives way.
    const Result<std::uint16_t> port = ip_.secret().choose_port(local_port, [&](std::uint16_t candidate) {
        const Flow flow{{*source, candidate}, remote};
        const Connection* old = find(flow);
        return flow.local != remote && find_listener(candidate) == nullptr &&
               (old == nullptr || (local_port != 0 && old->state() == TcpState::time_wait));
    });
    if (!port) {
        return fail(port.error());
    }
    const Flow flow{{*source, *port}, remote};
    Seq initial = initial_sequence(flow);
    if (Connection* old = find(flow)) {
        initial = old->successor_sequence();
        old->close(std::nullopt);
    }
    if (!make_room()) {
        return fail(Error::too_many_connections);
    }
    std::unique_ptr<Connection> connection{new (std::nothrow) Connection(*this, flow, options, initial)};
    if (!connection || !connection->connect()) {
        return fail(Error::out_of_memory);
    }
    return &add(std::move(connection));
}

Listener* TcpLayer::find_listener(std::uint16_t port) const noexcept {
    return listeners_.find([&](const Listener& listener) { return listener.port() == port; });
}

void TcpLayer::add_listener(Listener& listener) noexcept {
    listeners_.push_back(listener);
}

[[gnu::cold]] Seq TcpLayer::initial_sequence(const Flow& flow) const noexcept {
    constexpr std::size_t steps_per_millisecond = 250;
    const Seq offset{
        static_cast<std::uint32_t>(ip_.secret().hash(std::array{flow.addresses(), flow.ports()}))};
    return offset + static_cast<std::size_t>(ip_.now().count()) * steps_per_millisecond;
}

[[gnu::cold]] bool TcpLayer::make_room(std::optional<TcpState> expendable) noexcept {
    const auto may_go = [&](const Connection& connection) {
        return !expendable || connection.state() == expendable;
    };
    if (Connection* oldest = is_full() ? expendable_.find(may_go) : nullptr) {
        oldest->close(std::nullopt);
    }
    return !is_full();
}

[[gnu::cold]] Connection& TcpLayer::add(std::unique_ptr<Connection> connection) noexcept {
    table_.insert(*connection);
    schedule(*connection);
    return *connection.release();
}

[[gnu::cold]] void TcpLayer::retire(Connection& connection) noexcept {
    table_.erase(connection);
    timers_.set(connection, never);
    decltype(expendable_)::remove(connection);
    schedule(connection);
}

void TcpLayer::send(const Flow& flow, TcpSegment segment) noexcept {
    segment.source_port = flow.local.port;
    segment.destination_port = flow.remote.port;
    const wire::Ipv4Header header = flow.header();
    ip_.route(header, segment.emit(ip_.payload().data(), header, {})).send();
}

[[gnu::cold]] void TcpLayer::refuse(const Flow& flow, const TcpSegment& segment) noexcept {
    if (segment.has(TcpSegment::rst)) {
        return;
    }
    TcpSegment reset{.flags = TcpSegment::rst};
    if (segment.has(TcpSegment::ack)) {
        reset.sequence = segment.acknowledgement;
    } else {
        reset.acknowledgement = segment.sequence + segment.length();
        reset.flags |= TcpSegment::ack;
    }
    send(flow, reset);
}

} // namespace r2::net::detail
