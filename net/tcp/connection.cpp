#include "tcp/connection.hpp"

#include <utility>

#include "tcp/listener.hpp"
#include "tcp/tcp_layer.hpp"

namespace r2::net::detail {
namespace {

using namespace std::chrono_literals;

/// RFC 9293, section 3.7.1.
constexpr std::uint16_t default_mss = 536;

/// A peer that asks for less would only make us waste the link on headers.
constexpr std::uint16_t min_mss = 64;

/// Twice a maximum segment lifetime of 30 s.
constexpr Time linger_time = 60s;

/// Longer than any run, yet safe to add to a time.
constexpr Time longest_wait = 24h * 365 * 100;

std::uint32_t window_cap(const TcpLayer& layer) noexcept {
    const std::uint32_t segments = layer.ip().options().max_window_segments;
    return segments != 0 ? segments * layer.mss() : std::numeric_limits<std::uint32_t>::max();
}

} // namespace

Connection::Connection(TcpLayer& layer, const Flow& flow, const TcpOptions& options, Seq initial) noexcept
    : layer_(layer),
      ip_(layer.ip()),
      flow_(flow),
      sender_(layer.budget(), options, initial + 1),
      receiver_(layer.budget(), options.receive_buffer, layer.mss(), window_cap(layer)),
      terms_{.has_sack = true},
      timeout_(std::clamp(options.timeout, Time{1}, longest_wait)),
      keep_alive_(std::clamp(options.keep_alive, Time::zero(), longest_wait)) {}

// ---- Opening ----

bool Connection::connect() noexcept {
    state_ = TcpState::syn_sent;
    has_socket_ = sender_.allocate() && receiver_.allocate();
    return has_socket_;
}

void Connection::answer(Listener* listener, Seq sequence, const TcpHeaderOptions& options) noexcept {
    listener_ = listener;
    state_ = TcpState::syn_received;
    negotiate(sequence, options);
}

void Connection::negotiate(Seq sequence, const TcpHeaderOptions& options) noexcept {
    const std::uint16_t peer_mss = options.mss != 0 ? std::max(options.mss, min_mss) : default_mss;
    terms_ = {std::min(peer_mss, layer_.mss()), options.window_scale.value_or(0), options.sack_permitted};
    has_window_scale_ = options.window_scale.has_value();
    receiver_.start(sequence + 1, has_window_scale_ ? receiver_.wanted_scale() : 0, terms_.has_sack);
}

/// Fails if there is no room for the connection yet; the handshake is then repeated.
bool Connection::establish(const TcpSegment& segment) noexcept {
    if (listener_ != nullptr) {
        if (!listener_->has_room() || !sender_.allocate() || !receiver_.allocate()) {
            return false;
        }
        List<Connection, Expendable>::remove(*this);
        listener_->on_established(*this);
    }
    if (syns_sent_ == 1) {
        sender_.rtt().add_sample(now() - syn_sent_at_);
    }
    sender_.start(terms_, segment);
    was_established_ = true;
    give_up_at_ = state_timer_ = never;
    set_state(TcpState::established);
    restart_keep_alive();
    follow_fins();
    return true;
}

void Connection::adopt() noexcept {
    listener_ = nullptr;
    has_socket_ = true;
}

// ---- Closing ----

/// Moves to the state that the two FINs now call for.
void Connection::follow_fins() noexcept {
    using enum TcpState;
    const bool has_peer_finished = receiver_.is_finished();
    if (!sender_.is_finished()) {
        set_state(has_peer_finished ? close_wait : established);
    } else if (state_ == close_wait || state_ == last_ack) {
        sender_.is_fin_acknowledged() ? close(std::nullopt) : set_state(last_ack);
    } else if (sender_.is_fin_acknowledged()) {
        set_state(has_peer_finished ? time_wait : fin_wait_2);
    } else {
        set_state(has_peer_finished ? closing : fin_wait_1);
    }
}

void Connection::set_state(TcpState state) noexcept {
    if (state == state_) {
        return;
    }
    state_ = state;
    if (state == TcpState::time_wait) {
        layer_.mark_expendable(*this);
    }
    if (state == TcpState::time_wait || (state == TcpState::fin_wait_2 && is_orphan())) {
        state_timer_ = now() + linger_time;
        give_up_at_ = never;
    }
    update_draining();
    waker_();
}

void Connection::update_draining() noexcept {
    const bool is_draining =
        !has_socket_ && state_ != TcpState::closed && sender_.is_finished() && !sender_.is_fin_acknowledged();
    if (is_draining != is_draining_) {
        is_draining_ = is_draining;
        layer_.count_draining(is_draining ? 1 : -1);
    }
}

void Connection::orphan() noexcept {
    has_socket_ = false;
    waker_ = {};
    keep_alive_ = Time::zero();
    if (is_opening() && !sender_.has_data()) {
        abort(Error::connection_aborted);
    }
    shutdown();
    if (state_ == TcpState::fin_wait_2) {
        state_timer_ = now() + linger_time;
    } else if (!is_opening() && state_ != TcpState::time_wait) {
        state_timer_ = never;
    }
    update_draining();
    discard_unread();
    layer_.schedule(*this);
}

/// Nobody will read. The peer must learn that (RFC 1122, section 4.2.2.13), but a reset would also destroy
/// what we have written, so it waits until that has arrived.
void Connection::discard_unread() noexcept {
    has_discarded_data_ = has_discarded_data_ || !receiver_.data().empty();
    consume(receiver_.data().size());
    if (receiver_.is_finished()) {
        receiver_.release();
    }
    if (has_discarded_data_ && !sender_.has_data() && state_ != TcpState::time_wait) {
        abort(Error::connection_aborted);
    }
}

void Connection::abort(Error error) noexcept {
    // Both directions of an orphan in FIN-WAIT-2 are done with, and a reset could make a relay such as QEMU's
    // drop data that it has acknowledged but not yet passed on.
    const bool is_over = state_ == TcpState::closed || state_ == TcpState::time_wait ||
                         (state_ == TcpState::fin_wait_2 && is_orphan() && !has_discarded_data_);
    if (!is_over && state_ != TcpState::syn_sent) {
        send_segment(sender_.acceptable_sequence(), TcpSegment::rst | TcpSegment::ack);
    }
    close(is_over ? std::nullopt : std::optional{error});
    if (error == Error::connection_aborted) {
        error_ = error_.value_or(error);
        has_discarded_data_ = true;
        receiver_.release();
    }
}

void Connection::close(std::optional<Error> error) noexcept {
    if (state_ == TcpState::closed) {
        return;
    }
    if (listener_ != nullptr) {
        std::exchange(listener_, nullptr)->on_closed(*this);
    }
    // Whether all was delivered has to be known after the buffer is gone.
    was_flushed_ = was_established_ && sender_.is_flushed();
    error_ = error;
    sender_.release();
    layer_.retire(*this);
    set_state(TcpState::closed);
}

bool Connection::is_superseded_by(const TcpSegment& segment) const noexcept {
    return state_ == TcpState::time_wait && segment.has(TcpSegment::syn) &&
           !segment.has(TcpSegment::ack | TcpSegment::rst) && segment.sequence >= receiver_.next();
}

// ---- The socket's operations ----

Result<> Connection::connected() const noexcept {
    return was_established_ ? Result<>{} : fail(error_.value_or(Error::would_block));
}

Result<> Connection::flushed() const noexcept {
    const bool is_flushed = state_ == TcpState::closed ? was_flushed_ : sender_.is_flushed();
    return is_flushed ? Result<>{} : fail(error_.value_or(Error::would_block));
}

Result<Bytes> Connection::peek() const noexcept {
    if (!receiver_.data().empty() || (receiver_.is_finished() && !has_discarded_data_)) {
        return receiver_.data().front();
    }
    return fail(error_.value_or(Error::would_block));
}

Result<std::size_t> Connection::read(std::span<std::byte> buffer) noexcept {
    if (const Result<Bytes> available = peek(); !available && !buffer.empty()) {
        return fail(available.error());
    }
    buffer = buffer.first(std::min(buffer.size(), receiver_.data().size()));
    receiver_.data().read(0, buffer);
    consume(buffer.size());
    return buffer.size();
}

void Connection::consume(std::size_t count) noexcept {
    receiver_.consume(std::min(count, receiver_.data().size()));
    const bool can_wait = receiver_.is_single_file() && acks_.is_pending();
    if (count != 0 && state_ != TcpState::closed && !can_wait && receiver_.owes_window_update()) {
        has_reopened_window_ = receiver_.offered() < receiver_.mss();
        acks_.request();
        layer_.schedule(*this);
    }
}

Result<std::size_t> Connection::write(Bytes data) noexcept {
    if (error_ || sender_.is_finished()) {
        return fail(error_.value_or(Error::closed_for_writing));
    }
    if (data.empty()) {
        return 0;
    }
    const std::size_t count = sender_.write(data);
    if (count == 0) {
        return fail(Error::would_block);
    }
    layer_.schedule(*this);
    return count;
}

void Connection::shutdown() noexcept {
    if (state_ == TcpState::closed || sender_.is_finished()) {
        return;
    }
    sender_.finish();
    if (!is_opening()) {
        follow_fins();
    }
    layer_.schedule(*this);
}

} // namespace r2::net::detail
