#include "link/pacer.hpp"

#include <new>

namespace r2::net::detail {

Pacer::~Pacer() {
    while (!held_.empty()) {
        start_turn();
    }
}

void Pacer::advance(Time now) noexcept {
    if (now > now_) {
        now_ = now;
        start_turn();
    }
}

void Pacer::transmit(std::uint32_t conversation, Frame frame) noexcept {
    if (speaker_.value_or(conversation) == conversation) {
        speaker_ = conversation;
        send_(frame);
        return;
    }
    try {
        held_.push_back({conversation, {frame.begin(), frame.end()}});
        held_bytes_ += frame.size();
    } catch (const std::bad_alloc&) {
        send_(frame);
    }
    while (held_bytes_ > max_held_bytes) {
        start_turn();
    }
}

void Pacer::start_turn() noexcept {
    speaker_ = held_.empty() ? std::nullopt : std::optional(held_.front().conversation);
    for (auto held = held_.begin(); held != held_.end();) {
        if (held->conversation == speaker_) {
            send_(held->frame);
            held_bytes_ -= held->frame.size();
            held = held_.erase(held);
        } else {
            ++held;
        }
    }
}

} // namespace r2::net::detail
