// What a connection sends, and the timers that make it.

#include <utility>

#include "tcp/connection.hpp"
#include "tcp/tcp_layer.hpp"

namespace r2::net::detail {
namespace {

/// How many keep-alive probes go unanswered, at least, before the time-out.
constexpr int keep_alive_probes = 8;

} // namespace

bool Connection::poll() noexcept {
    if (give_up_at_ <= now()) {
        is_opening() ? close(timeout_cause_) : abort(timeout_cause_);
    } else if (state_timer_ <= now()) {
        run_state_timer();
    }
    if (state_ == TcpState::closed || is_opening()) {
        return true;
    }
    if (sender_.next_deadline() <= now()) {
        sender_.run_timers(now());
    }
    for (auto transmission = sender_.transmit(now()); transmission;) {
        const bool must_pause = ip_.is_loopback_busy();
        const auto next = must_pause ? std::nullopt : sender_.transmit(now());
        send(*transmission, !next);
        if (must_pause) {
            return false;
        }
        transmission = next;
    }
    if (std::exchange(has_reopened_window_, false)) {
        acks_.repeat_at(repeat_time());
    } else if (acks_.take_repeat(now())) {
        if (receiver_.has_gaps()) {
            receiver_.release_reserve();
        }
        acks_.request();
    }
    if (acks_.is_due(now())) {
        send_ack();
    }
    return true;
}

Time Connection::next_deadline() const noexcept {
    return std::min({give_up_at_, state_timer_, sender_.next_deadline(), acks_.next_deadline()});
}

[[gnu::cold]] void Connection::run_state_timer() noexcept {
    if (is_opening()) {
        state_timer_ = now() + sender_.rtt().timeout(syns_sent_);
        expect_answer();
        send_syn();
    } else if (state_ == TcpState::time_wait || keep_alive_ == Time::zero()) {
        abort(Error::timed_out);
    } else {
        // RFC 9293, section 3.8.4. While data waits, the sender's own timers test the peer.
        state_timer_ = now() + std::min(keep_alive_, timeout_ / keep_alive_probes + Time{1});
        if (sender_.is_flushed()) {
            send({}, true);
        }
    }
}

void Connection::restart_keep_alive() noexcept {
    if (keep_alive_ != Time::zero() && state_ != TcpState::time_wait) {
        state_timer_ = now() + keep_alive_;
    }
}

void Connection::expect_answer() noexcept {
    if (give_up_at_ == never) {
        give_up_at_ = now() + timeout_;
    }
}

[[gnu::cold]] void Connection::send_syn() noexcept {
    TcpHeaderOptions options;
    options.mss = layer_.mss();
    options.sack_permitted = terms_.has_sack;
    if (has_window_scale_) {
        options.window_scale = receiver_.wanted_scale();
    }
    syn_sent_at_ = now();
    syns_sent_ = std::min<std::uint8_t>(syns_sent_ + 1, 16);
    std::array<std::byte, TcpHeaderOptions::max_size> storage;
    const unsigned ack = state_ == TcpState::syn_received ? TcpSegment::ack : 0;
    send_segment(initial_sequence(), TcpSegment::syn | ack, options.emit(storage));
}

/// Only the last segment of a poll opens the window. On a link that holds one frame, the data that it invites
/// would otherwise be overwritten by the ACKs for the segments after it.
void Connection::send(Sender::Transmission transmission, bool is_last) noexcept {
    expect_answer();
    if (transmission.length == 0) {
        // A number that the peer has had already obliges it to answer.
        send_segment(sender_.unacknowledged() - 1, TcpSegment::ack);
        return;
    }
    acks_.on_data_sent(now());
    const wire::Ipv4Header header = flow_.header();
    const std::span<std::byte> room = ip_.payload().subspan(TcpSegment::header_size, sender_.mss());
    const Seq stream_end = sender_.data_end();
    const bool has_fin = transmission.begin + transmission.length > stream_end;

    TcpSegment segment = next_segment(transmission.begin, TcpSegment::ack);
    segment.window = receiver_.repeat_window();
    RoutedFrame frame;
    std::size_t left = transmission.length - (has_fin ? 1 : 0);
    do {
        const std::span<std::byte> payload = room.first(std::min(left, room.size()));
        left -= payload.size();
        if (segment.sequence == transmission.begin || payload.size() != room.size()) {
            frame = ip_.route(header, TcpSegment::header_size + payload.size());
        }
        if (left == 0 && segment.sequence + payload.size() == stream_end) {
            segment.flags |= (payload.empty() ? 0U : TcpSegment::psh) | (has_fin ? TcpSegment::fin : 0U);
        }
        if (left == 0 && is_last) {
            segment.window = receiver_.offer_window();
        }
        segment.payload = payload;
        segment.emit(ip_.payload().data(), header, sender_.copy(segment.sequence, payload));
        frame.send();
        segment.sequence = segment.sequence + payload.size();
    } while (left != 0);
}

void Connection::send_ack() noexcept {
    std::array<std::byte, TcpHeaderOptions::max_size> storage;
    const Bytes options =
        terms_.has_sack && receiver_.has_sacks() ? receiver_.take_sacks().emit(storage) : Bytes{};
    send_segment(sender_.acceptable_sequence(), TcpSegment::ack, options);
}

[[gnu::cold]] void Connection::challenge() noexcept {
    if (acks_.may_challenge(now())) {
        send_ack();
    }
}

void Connection::send_segment(Seq sequence, unsigned flags, Bytes options) noexcept {
    TcpSegment segment = next_segment(sequence, flags);
    segment.window = segment.has(TcpSegment::syn) ? receiver_.syn_window() : receiver_.offer_window();
    segment.options = options;
    layer_.send(flow_, segment);
}

inline TcpSegment Connection::next_segment(Seq sequence, unsigned flags) noexcept {
    acks_.on_ack_sent();
    return {.source_port = flow_.local.port,
            .destination_port = flow_.remote.port,
            .sequence = sequence,
            .acknowledgement = receiver_.next(),
            .flags = static_cast<std::uint8_t>(flags)};
}

} // namespace r2::net::detail
