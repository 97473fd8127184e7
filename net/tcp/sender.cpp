#include "tcp/sender.hpp"

#include <bit>
#include <utility>

namespace r2::net::detail {
namespace {

constexpr std::uint32_t max_burst = 16;
constexpr std::uint8_t max_reordering_quarters = 8;

// RFC 8985 allows one. A second, after twice the wait, saves a time-out when the first or its ACK is lost.
constexpr std::uint8_t max_tail_probes = 2;

/// How long a peer may sit on the ACK for a lone segment before we probe.
constexpr Time peer_ack_delay{45};

/// Bounds the scoreboard when writes are tiny: it has an entry for each this many bytes of buffer.
constexpr std::size_t bytes_per_entry = 128;
constexpr std::size_t min_entries = 64;

} // namespace

[[gnu::cold]] void Sender::release() noexcept {
    buffer_.release();
    scoreboard_.release();
    timeout_at_ = probe_at_ = recheck_at_ = never;
    urge_ = Urge::none;
}

[[gnu::cold]] void Sender::start(const Terms& terms, const TcpSegment& segment) noexcept {
    terms_ = terms;
    congestion_.start(terms.mss);
    // RFC 7323, section 2.2: the window of a SYN is not scaled.
    window_ = max_window_ = std::uint32_t{segment.window}
                            << (segment.has(TcpSegment::syn) ? 0U : terms.window_scale);
    window_sequence_ = segment.sequence;
    window_acknowledgement_ = segment.acknowledgement;
}

std::size_t Sender::write(Bytes data) noexcept {
    if (data.size() > buffer_.space()) {
        buffer_.grow(std::bit_ceil(buffer_.size() + data.size()));
    }
    data = data.first(std::min(data.size(), buffer_.space()));
    buffer_.append(data);
    return data.size();
}

[[gnu::cold]] void Sender::reduce_mss(std::uint16_t mss) noexcept {
    if (mss < terms_.mss) {
        terms_.mss = mss;
        scoreboard_.mark_all_lost();
        // Not congestion (RFC 1191, section 6.4), so this only keeps the losses from counting as such.
        begin_recovery(Recovery::after_timeout);
    }
}

// ---- Acknowledgements ----

bool Sender::process_ack(const TcpSegment& segment, Time now) noexcept {
    const Seq acknowledgement = segment.acknowledgement;
    if (acknowledgement < unacknowledged_) {
        return false;
    }
    const std::uint32_t acknowledged = acknowledgement - unacknowledged_;
    const std::uint32_t old_window = window_;
    Scoreboard::Feedback feedback = scoreboard_.begin_ack(now, rtt_.minimum());
    if (acknowledged != 0) {
        scoreboard_.acknowledge(acknowledgement, feedback);
        advance(acknowledgement);
        if (feedback.covers_retransmission) {
            feedback.rtt.reset(); // Karn's rule; the segments behind it may have waited for it.
        }
    }
    update_window(segment, now);
    const bool has_dsack = terms_.has_sack && !segment.options.empty() && read_sacks(segment, feedback);
    if (feedback.rtt) {
        rtt_.add_sample(*feedback.rtt);
    }

    // RFC 5681, section 2.
    const bool is_duplicate = acknowledged == 0 && segment.length() == 0 && window_ == old_window;
    if (probed_end_) {
        settle_tail_probe(acknowledgement, has_dsack || (is_duplicate && segment.options.empty()));
    }
    if (acknowledged != 0 && recovery_ != Recovery::fast) {
        congestion_.on_acknowledged(acknowledged, now, rtt_.smoothed());
    }
    if (recovery_ != Recovery::none && acknowledgement >= recovery_end_) {
        recovery_ = Recovery::none;
    }
    if (!terms_.has_sack) {
        count_duplicate_acks(acknowledged, is_duplicate && flight() != 0 && window_ != 0);
    }
    detect_losses(now);
    if (acknowledged != 0) {
        restart_timers(now);
    } else if (feedback.rtt || feedback.covers_retransmission) {
        probes_sent_ = 0;
        arm_probe(now);
    }
    return acknowledged != 0;
}

void Sender::advance(Seq acknowledgement) noexcept {
    buffer_.drop(std::min<std::size_t>(acknowledgement - unacknowledged_, buffer_.size()));
    unacknowledged_ = acknowledgement;
    if (acknowledgement == next_ && fin_ == Fin::sent) {
        fin_ = Fin::acknowledged;
        release();
    } else if (acknowledgement == next_) {
        buffer_.relax();
    }
}

// RFC 9293, section 3.10.7.4: an older segment must not bring back an older window.
void Sender::update_window(const TcpSegment& segment, Time now) noexcept {
    if (segment.acknowledgement != unacknowledged_ ||
        (segment.acknowledgement == window_acknowledgement_ && segment.sequence < window_sequence_)) {
        return;
    }
    const std::uint32_t window = std::uint32_t{segment.window} << terms_.window_scale;
    window_sequence_ = segment.sequence;
    window_acknowledgement_ = segment.acknowledgement;
    const bool has_reopened = window > window_ && (window_ == 0 || flight() == 0);
    window_ = window;
    max_window_ = std::max(max_window_, window);
    if (has_reopened) {
        restart_timers(now);
    }
}

/// Returns whether the first block reports a duplicate (RFC 2883, section 4).
[[gnu::cold]] bool Sender::read_sacks(const TcpSegment& segment, Scoreboard::Feedback& feedback) noexcept {
    const TcpHeaderOptions options = TcpHeaderOptions::parse(segment.options);
    const std::span<const SeqRange> blocks = options.sacks();
    for (const SeqRange block : blocks) {
        const std::uint32_t end = block.end - unacknowledged_;
        if (block.begin - unacknowledged_ < end && end <= flight()) {
            scoreboard_.acknowledge_selectively(block, feedback);
        }
    }
    const bool has_dsack =
        !blocks.empty() &&
        (blocks[0].end <= unacknowledged_ ||
         (blocks.size() > 1 && blocks[0].begin >= blocks[1].begin && blocks[0].end <= blocks[1].end));
    if (has_dsack) {
        note_needless_retransmission();
    }
    return has_dsack;
}

// RFC 3708: if every retransmission was a duplicate, the segments were only late.
void Sender::note_needless_retransmission() noexcept {
    if (doubtful_retransmissions_ != 0 && --doubtful_retransmissions_ == 0 && scoreboard_.lost_bytes() == 0) {
        congestion_.undo();
        reordering_quarters_ = std::min<std::uint8_t>(reordering_quarters_ + 1, max_reordering_quarters);
    }
}

// RFC 8985, section 7.4: a probe that repaired a loss must still cost the window its reduction.
[[gnu::cold]] void Sender::settle_tail_probe(Seq acknowledgement, bool was_needless) noexcept {
    if (acknowledgement >= probed_end_ && was_needless) {
        probed_end_.reset();
    } else if (acknowledgement > probed_end_) {
        probed_end_.reset();
        doubtful_retransmissions_ = 0;
        congestion_.on_loss();
    }
}

// NewReno (RFC 6582), for a peer without SACK.
void Sender::count_duplicate_acks(std::uint32_t acknowledged, bool is_duplicate) noexcept {
    if (is_duplicate) {
        if (++duplicate_acks_ >= duplicate_threshold && recovery_ == Recovery::none) {
            scoreboard_.mark_oldest_lost();
        }
    } else if (acknowledged != 0 && recovery_ == Recovery::fast) {
        duplicate_acks_ -= std::min(duplicate_acks_, (acknowledged - 1) / mss());
        scoreboard_.mark_oldest_lost();
        urge_ = Urge::retransmit;
    } else if (acknowledged != 0) {
        duplicate_acks_ = 0;
    }
}

void Sender::detect_losses(Time now) noexcept {
    recheck_at_ = never;
    if (terms_.has_sack && (scoreboard_.sacked_bytes() != 0 || recovery_ != Recovery::none)) {
        // RFC 8985, section 6.2, step 4.
        const bool expects_order = !scoreboard_.has_seen_reordering() && reordering_quarters_ == 1;
        const bool is_evident =
            recovery_ != Recovery::none || scoreboard_.sacked_bytes() >= duplicate_threshold * mss();
        const Time tolerance = std::min(rtt_.minimum() * reordering_quarters_ / 4, rtt_.smoothed()) + Time{1};
        recheck_at_ = scoreboard_.detect_losses(now, expects_order && is_evident ? Time::zero() : tolerance);
    }
    if (scoreboard_.lost_bytes() != 0 && recovery_ == Recovery::none) {
        congestion_.on_loss();
        begin_recovery(Recovery::fast);
    }
}

[[gnu::cold]] void Sender::begin_recovery(Recovery kind) noexcept {
    if (recovery_ == Recovery::none) {
        doubtful_retransmissions_ = 0;
    }
    recovery_ = kind;
    recovery_end_ = next_;
    probed_end_.reset();
    urge_ = Urge::retransmit;
}

// ---- Timers ----

void Sender::restart_timers(Time now) noexcept {
    backoffs_ = probes_sent_ = 0;
    timeout_at_ = flight() != 0 ? now + rtt_.timeout(0) : never;
    arm_probe(now);
}

void Sender::arm_probe(Time now) noexcept {
    probe_at_ = never;
    if (flight() != 0 && backoffs_ == 0 && probes_sent_ < max_tail_probes) {
        const Time ack_delay = flight() <= mss() ? peer_ack_delay : Time::zero();
        probe_at_ = now + rtt_.probe_timeout() * (1U << probes_sent_) + ack_delay;
        if (probes_sent_ == 0) {
            probe_at_ = std::min(probe_at_, timeout_at_);
        }
    }
}

[[gnu::cold]] void Sender::run_timers(Time now) noexcept {
    if (recheck_at_ <= now) {
        detect_losses(now);
    }
    if (probe_at_ <= now && (probes_sent_ == 0 || timeout_at_ > now)) {
        // RFC 8985, section 7.3: the first probe gets a whole time-out to be answered.
        if (probes_sent_++ == 0) {
            timeout_at_ = now + rtt_.timeout(0);
        }
        arm_probe(now);
        urge_ = Urge::probe_tail;
    } else if (timeout_at_ <= now) {
        backoffs_ = std::min<std::uint8_t>(backoffs_ + 1, 16);
        timeout_at_ = now + rtt_.timeout(backoffs_);
        probe_at_ = recheck_at_ = never;
        if (flight() == 0) {
            urge_ = Urge::probe_window;
            return;
        }
        congestion_.on_timeout(recovery_ == Recovery::none);
        scoreboard_.mark_all_lost();
        duplicate_acks_ = 0;
        begin_recovery(Recovery::after_timeout);
    }
}

// ---- Transmission ----

std::optional<Sender::Transmission> Sender::transmit(Time now) noexcept {
    if (urge_ != Urge::none) {
        if (const auto transmission = transmit_urgently(std::exchange(urge_, Urge::none), now)) {
            return transmission;
        }
    }
    if (flight() == 0 && has_data() && now - last_sent_at_ > rtt_.timeout(0)) {
        congestion_.restart_after_idle();
    }
    if (pipe() >= congestion_.window()) {
        return std::nullopt;
    }
    if (scoreboard_.lost_bytes() == 0) {
        return transmit_new(now, false);
    }
    Scoreboard::Entry& entry = scoreboard_.first_lost();
    if (entry.begin - unacknowledged_ >= window_) {
        return std::nullopt;
    }
    return retransmit(entry, now);
}

[[gnu::cold]] std::optional<Sender::Transmission> Sender::transmit_urgently(Urge urge, Time now) noexcept {
    if (scoreboard_.lost_bytes() != 0) {
        return retransmit(scoreboard_.first_lost(), now);
    }
    if (urge == Urge::retransmit) {
        return std::nullopt;
    }
    // New data draws an ACK as well as old data does, but only SACK would tell us what is missing.
    if (urge == Urge::probe_window || terms_.has_sack) {
        if (const auto transmission = transmit_new(now, true)) {
            return transmission;
        }
    }
    if (urge == Urge::probe_window) {
        return Transmission{};
    }
    if (flight() == 0 || flight() > window_ + 1) {
        return std::nullopt;
    }
    if (recovery_ == Recovery::none) {
        probed_end_ = next_;
    }
    return retransmit(terms_.has_sack ? scoreboard_.last_unsacked() : scoreboard_.oldest(), now);
}

std::optional<Sender::Transmission> Sender::transmit_new(Time now, bool is_urgent) noexcept {
    if (fin_ >= Fin::sent) {
        return std::nullopt;
    }
    const std::uint32_t unsent = data_end() - next_;
    // The peer may have shrunk its window to less than is in flight.
    const std::uint32_t usable = window_ - std::min(window_, flight());
    std::uint32_t length = std::min({unsent, usable, mss()});
    const bool takes_fin = fin_ == Fin::queued && length == unsent;
    if (length != mss() && !takes_fin && (length == 0 || !(is_urgent || is_worth_sending(length, unsent)))) {
        if (unsent != 0 && timeout_at_ == never) {
            timeout_at_ = now + rtt_.timeout(0);
        }
        return std::nullopt;
    }
    if (takes_fin) {
        ++length;
    }
    // Full segments leave in bursts, which share these decisions and their headers. The one that ends the
    // stream is left for a later call, to carry the FIN.
    std::uint32_t count = 1;
    if (length == mss() && !takes_fin && !is_urgent) {
        const std::uint32_t allowed = congestion_.window() - pipe() + mss() - 1;
        count =
            std::min(std::min({unsent - (fin_ == Fin::queued ? 1 : 0), usable, allowed}) / mss(), max_burst);
    }
    count = scoreboard_.add(next_, length, count, now,
                            std::max(buffer_.capacity() / bytes_per_entry, min_entries));
    if (count == 0) {
        return std::nullopt;
    }
    if (takes_fin) {
        fin_ = Fin::sent;
    }
    const Transmission transmission{next_, length * count};
    const bool was_idle = flight() == 0;
    next_ = next_ + transmission.length;
    was_idle ? restart_timers(now) : arm_probe(now);
    last_sent_at_ = now;
    congestion_.on_sent(flight());
    return transmission;
}

/// Whether to send less than a full segment: RFC 9293, section 3.8.6.2.1.
bool Sender::is_worth_sending(std::uint32_t length, std::uint32_t unsent) const noexcept {
    if (length < unsent) {
        return length >= max_window_ / 2;
    }
    // A writer that has filled the buffer has more, and ACKs are on their way to make room for it.
    const bool is_more_coming = buffer_.space() == 0 && flight() >= 2 * mss();
    return !is_more_coming && (!nagle_ || flight() == 0);
}

[[gnu::cold]] Sender::Transmission Sender::retransmit(Scoreboard::Entry& entry, Time now) noexcept {
    scoreboard_.record_retransmission(entry, now);
    if (recovery_ != Recovery::none) {
        ++doubtful_retransmissions_;
    }
    // The time-out must not fire before the copy has had its chance.
    if (entry.begin == unacknowledged_) {
        timeout_at_ = std::max(timeout_at_, now + rtt_.timeout(0));
    }
    arm_probe(now);
    return {entry.begin, entry.length};
}

std::uint32_t Sender::pipe() const noexcept {
    const std::uint32_t bytes = scoreboard_.bytes_in_flight();
    return bytes -
           static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, std::uint64_t{duplicate_acks_} * mss()));
}

} // namespace r2::net::detail
