#include "tcp/listener.hpp"

#include <new>

#include "tcp/syn_cookie.hpp"

namespace r2::net::detail {

Listener::~Listener() {
    for (const Queue* queue : {&half_open_, &ready_}) {
        while (Connection* connection = queue->front()) {
            connection->abort(Error::connection_aborted);
        }
    }
}

Result<Connection*> Listener::accept() noexcept {
    Connection* connection = ready_.front();
    if (connection == nullptr) {
        return fail(layer_.ip().is_down() ? Error::network_down : Error::would_block);
    }
    Queue::remove(*connection);
    --ready_count_;
    connection->adopt();
    return connection;
}

// RFC 9293, section 3.10.7.2.
void Listener::receive(const wire::Ipv4Packet& packet, const TcpSegment& segment,
                       Connection* predecessor) noexcept {
    const Flow flow = Flow::of(packet.header, segment);
    if (segment.has(TcpSegment::rst)) {
        return;
    }
    if (segment.has(TcpSegment::ack)) {
        receive_ack(packet, flow, segment);
    } else if (segment.has(TcpSegment::syn) && has_room()) {
        receive_syn(flow, segment, predecessor);
    }
}

void Listener::receive_syn(const Flow& flow, const TcpSegment& segment, Connection* predecessor) noexcept {
    const TcpHeaderOptions options = TcpHeaderOptions::parse(segment.options);
    Seq initial = layer_.initial_sequence(flow);
    if (predecessor != nullptr) {
        initial = predecessor->successor_sequence();
        predecessor->close(std::nullopt);
    }
    if (half_open_count_ < backlog_ && layer_.make_room(TcpState::time_wait) &&
        open(flow, initial, segment.sequence, options) != nullptr) {
        return;
    }
    const Time now = layer_.ip().now();
    cookies_valid_until_ = now + 2 * SynCookies::period;
    const Seq cookie = SynCookies{layer_.ip().secret(), flow, segment.sequence, now}.make(options);
    Connection passing{layer_, flow, options_, cookie};
    passing.answer(nullptr, segment.sequence, options);
    passing.send_syn();
}

void Listener::receive_ack(const wire::Ipv4Packet& packet, const Flow& flow,
                           const TcpSegment& segment) noexcept {
    const Time now = layer_.ip().now();
    if (now >= cookies_valid_until_ || segment.has(TcpSegment::syn)) {
        layer_.refuse(flow, segment);
        return;
    }
    // A mismatch gets no reset: it may be a later segment of a real peer whose first one was lost.
    const Seq cookie = segment.acknowledgement - 1;
    const Seq peer_initial = segment.sequence - 1;
    const auto options = SynCookies{layer_.ip().secret(), flow, peer_initial, now}.check(cookie);
    if (options && has_room() && layer_.make_room()) {
        if (Connection* connection = open(flow, cookie, peer_initial, *options)) {
            connection->receive(packet, segment);
        }
    }
}

Connection* Listener::open(const Flow& flow, Seq initial, Seq peer_initial,
                           const TcpHeaderOptions& options) noexcept {
    std::unique_ptr<Connection> created{new (std::nothrow) Connection(layer_, flow, options_, initial)};
    if (!created) {
        return nullptr;
    }
    created->answer(this, peer_initial, options);
    Connection& connection = layer_.add(std::move(created));
    layer_.mark_expendable(connection);
    half_open_.push_back(connection);
    ++half_open_count_;
    return &connection;
}

} // namespace r2::net::detail
