// "Segment arrives": RFC 9293, section 3.10.7, with the checks of RFC 5961.

#include "tcp/connection.hpp"
#include "tcp/tcp_layer.hpp"

namespace r2::net::detail {
namespace {

/// How far behind a segment can be and still be a retransmission: the largest receive buffer.
constexpr std::uint32_t max_repeat_distance = StreamBuffer::max_limit;

} // namespace

void Connection::receive(const wire::Ipv4Packet& packet, const TcpSegment& segment) noexcept {
    const bool has_payload = !segment.payload.empty();
    const bool is_staged = has_payload && was_established_ && receiver_.can_stage(segment);
    wire::Sum payload_sum;
    if (has_payload) {
        payload_sum = is_staged ? receiver_.stage(segment.payload) : wire::sum(segment.payload);
    }
    if (!segment.is_intact(packet, payload_sum)) {
        return;
    }
    layer_.schedule(*this);
    if (!screen(segment)) {
        return;
    }
    receive_ack(segment);
    if ((has_payload || segment.has(TcpSegment::fin)) && !receiver_.is_finished()) {
        receive_data(segment, is_staged);
    }
    if (is_orphan()) {
        discard_unread();
    }
}

/// Deals with handshakes, resets and strays. Returns whether the ACK and data are to be processed.
[[gnu::always_inline]] inline bool Connection::screen(const TcpSegment& segment) noexcept {
    if (state_ == TcpState::syn_sent) {
        receive_in_syn_sent(segment);
    } else if (segment.has(TcpSegment::rst)) {
        receive_reset(segment);
    } else if (state_ == TcpState::syn_received) {
        return receive_in_syn_received(segment);
    } else if (segment.has(TcpSegment::syn) || !receiver_.is_acceptable(segment)) {
        reject(segment);
    } else if (segment.has(TcpSegment::ack)) {
        if (sender_.is_plausible(segment.acknowledgement)) {
            return true;
        }
        challenge();
    }
    return false;
}

[[gnu::cold]] void Connection::receive_in_syn_sent(const TcpSegment& segment) noexcept {
    const bool has_ack = segment.has(TcpSegment::ack);
    if (has_ack && segment.acknowledgement != sender_.next()) {
        // The peer remembers an earlier connection on these ports. Once it is reset, a new SYN gets through.
        layer_.refuse(flow_, segment);
        if (syns_sent_ == 1 && !segment.has(TcpSegment::rst)) {
            state_timer_ = std::min(state_timer_, now() + Time{10});
        }
    } else if (segment.has(TcpSegment::rst)) {
        if (has_ack) {
            close(Error::connection_refused);
        }
    } else if (segment.has(TcpSegment::syn)) {
        // Data on a SYN is left unacknowledged, so the peer sends it again.
        negotiate(segment.sequence, TcpHeaderOptions::parse(segment.options));
        if (has_ack && establish(segment)) {
            acks_.request();
        } else {
            set_state(TcpState::syn_received); // Both sides opened at once.
            send_syn();
        }
    }
}

[[gnu::cold]] bool Connection::receive_in_syn_received(const TcpSegment& segment) noexcept {
    const bool has_syn = segment.has(TcpSegment::syn);
    const bool repeats_syn = has_syn && segment.sequence + 1 == receiver_.next();
    if (!repeats_syn && (has_syn || !receiver_.is_acceptable(segment))) {
        challenge();
    } else if (!segment.has(TcpSegment::ack)) {
        if (repeats_syn && acks_.may_challenge(now())) {
            send_syn();
        }
    } else if (segment.acknowledgement != sender_.next()) {
        layer_.refuse(flow_, segment);
    } else if (establish(segment)) {
        if (has_syn) {
            acks_.request();
        }
        return !has_syn;
    }
    return false;
}

[[gnu::cold]] void Connection::receive_reset(const TcpSegment& segment) noexcept {
    if (state_ == TcpState::time_wait) {
        return; // RFC 1337.
    }
    if (segment.sequence == receiver_.next()) {
        close(was_established_ ? Error::connection_reset : Error::connection_refused);
    } else if (receiver_.is_in_window(segment.sequence)) {
        challenge();
    }
}

/// Answers a SYN on an open connection, a window or keep-alive probe, or data that is old or too far ahead.
[[gnu::cold]] void Connection::reject(const TcpSegment& segment) noexcept {
    const bool is_repeat = segment.length() != 0 && !segment.has(TcpSegment::syn) &&
                           receiver_.next() - segment.sequence <= max_repeat_distance;
    if (!is_repeat) {
        challenge();
        return;
    }
    // Our ACK was lost, or the segment was only late. The peer needs to know either way, without a limit.
    if (!segment.payload.empty()) {
        receiver_.note_duplicate({segment.sequence, segment.sequence + segment.payload.size()});
    }
    acks_.on_disorder();
    send_ack();
}

[[gnu::always_inline]] inline void Connection::receive_ack(const TcpSegment& segment) noexcept {
    const bool has_progressed = sender_.receive_ack(segment, now());
    // A peer that answers may keep its window closed for ever (RFC 9293, section 3.8.6.1), but not an
    // orphan's.
    if (has_progressed || (!is_orphan() && (sender_.flight() == 0 || sender_.is_window_closed()))) {
        give_up_at_ = has_progressed && sender_.flight() != 0 ? now() + timeout_ : never;
        timeout_cause_ = Error::timed_out;
    }
    restart_keep_alive();
    if (has_progressed) {
        if (sender_.is_fin_acknowledged()) {
            follow_fins();
        }
        waker_();
    }
}

[[gnu::always_inline]] inline void Connection::receive_data(const TcpSegment& segment,
                                                            bool is_staged) noexcept {
    const bool was_empty = receiver_.data().empty();
    const bool is_in_order = receiver_.receive(segment, is_staged);
    if (receiver_.is_finished()) {
        acks_.request();
        acks_.repeat_at(never);
        follow_fins();
    } else if (!is_in_order) {
        // RFC 5681, section 4.2: the sender counts these ACKs to find its losses.
        acks_.on_disorder();
        acks_.repeat_at(terms_.has_sack && receiver_.has_gaps() ? repeat_time() : never);
        send_ack();
        // Within a window of one segment no more will come to cause the duplicates that a sender without SACK
        // waits for, and its time-out takes a second or more.
        if (!terms_.has_sack && receiver_.is_single_file() && receiver_.next() < segment.sequence) {
            for (std::uint32_t count = 0; count < duplicate_threshold; ++count) {
                send_ack();
            }
        }
    } else if (acks_.on_data(now(), receiver_.offered() >= receiver_.mss() || receiver_.is_single_file())) {
        send_ack();
    }
    if (was_empty && !receiver_.data().empty()) {
        waker_();
    }
}

// RFC 5927, section 4.1: a blind attacker would have to guess the sequence number.
bool Connection::is_in_flight(Seq sequence) const noexcept {
    return is_opening() ? sequence == initial_sequence()
                        : sequence - sender_.unacknowledged() < sender_.flight();
}

[[gnu::cold]] void Connection::report_undelivered(Seq sequence, Error error) noexcept {
    if (!is_in_flight(sequence)) {
        return;
    }
    timeout_cause_ = error;
    if (is_opening()) {
        close(error); // RFC 5461, section 4.
    }
}

[[gnu::cold]] void Connection::reduce_path_mtu(Seq sequence, std::uint16_t mtu) noexcept {
    if (is_in_flight(sequence) && !is_opening()) {
        sender_.reduce_mss(TcpLayer::mss_for(std::max(mtu, min_mtu)));
        layer_.schedule(*this);
    }
}

} // namespace r2::net::detail
