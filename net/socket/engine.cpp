#include "socket/engine.hpp"

#include <algorithm>
#include <cstdlib>

#include "link/platform.hpp"
#include "socket/attached.hpp"

namespace r2::net::detail {
namespace {

using namespace std::chrono_literals;

// A flood of frames must not keep tasks and timers from running.
constexpr int frames_per_poll = 64;

constexpr Time port_check_interval = 100ms;

// Closing ends after this many `linger`s, even if a peer answers but never takes the data.
constexpr int max_lingers = 12;

} // namespace

Engine::Running::Running(std::unique_ptr<Link> link_to_own, Interface opened,
                         const StackOptions& options) noexcept
    : link(std::move(link_to_own)),
      interface(std::move(opened)),
      addressing(*link, interface, options),
      ports(*link, interface) {}

Result<> Engine::start(std::unique_ptr<Link> link) {
    link_ = link.get();
    link_traits_ = link->describe();
    link_traits_.seed = {platform::random_seed(), platform::random_seed()};
    link_traits_.max_connections = options_.max_connections;
    link_traits_.buffer_memory = options_.buffer_memory;
    auto interface = Interface::open(*this, link_traits_);
    if (!interface) {
        return fail(interface.error());
    }
    interface->poll(current_time());

    Engine** last = &first_;
    while (*last != nullptr) {
        last = &(*last)->next_;
    }
    *last = this;
    [[maybe_unused]] static const int registered = std::atexit(close_all);

    return running_.emplace(std::move(link), std::move(*interface), options_).addressing.start();
}

SharedEngine Engine::oldest() {
    Engine* engine = first_;
    while (engine != nullptr && engine->running() == nullptr) {
        engine = engine->next_;
    }
    return engine != nullptr ? engine->shared_from_this() : nullptr;
}

bool Engine::awaits_address() noexcept {
    const Running* const parts = running();
    return parts != nullptr && options_.link != LinkType::loopback &&
           parts->addressing.settings().address.is_unspecified();
}

Clock::time_point Engine::poll(Clock::time_point time) {
    if (!running_) {
        return r2::never;
    }
    Running& parts = *running_;
    const Time now = time.time_since_epoch();

    // After an arrival the tasks go first, so that their replies carry the acknowledgements.
    const bool work_is_due = parts.interface.next_deadline() <= now;
    const bool arrived = receive_frames(parts, now);
    if (arrived && !work_is_due) {
        return time;
    }
    parts.interface.poll(now);

    const Settings before = parts.addressing.settings();
    Time next = parts.addressing.poll(now);
    if (parts.addressing.settings() != before) {
        parts.names.clear();
        changed_.notify_all();
    }
    if (closing_) {
        const bool drained = is_drained(parts);
        if (drained || now >= closing_->give_up) {
            closed_ = drained ? Result<>() : fail(Error::timed_out);
            finish_closing(parts);
            return time; // The link's other end may have something to read.
        }
        next = std::min(next, closing_->give_up);
    }
    next =
        std::min({next, release_ports(parts, now), parts.interface.next_deadline(), link_->next_poll(now)});
    return arrived ? time : Clock::time_point(next);
}

void Engine::transmit(std::span<const std::byte> frame) {
    if (options_.trace != nullptr) {
        options_.trace(Direction::sent, frame);
    }
    link_->transmit(frame);
}

bool Engine::receive_frames(Running& running, Time now) {
    int count = 0;
    for (; count < frames_per_poll; ++count) {
        const auto frame = link_->receive(now);
        if (frame.empty()) {
            break;
        }
        if (options_.trace != nullptr) {
            options_.trace(Direction::received, frame);
        }
        running.interface.receive(frame, now);
    }
    if (count > 0 && closing_) {
        closing_->give_up = std::min(now + options_.linger, closing_->at_latest);
    }
    return count > 0;
}

/// A connection that closes in the background frees its port without telling anybody.
Time Engine::release_ports(Running& running, Time now) {
    if (running.ports.empty() || !link_traits_.guest) {
        return never;
    }
    if (now >= next_port_check_) {
        running.ports.release_idle();
        next_port_check_ = now + port_check_interval;
    }
    return next_port_check_;
}

bool Engine::is_drained(const Running& running) const {
    return !running.interface.is_draining() && std::ranges::all_of(attachments_, &Attachment::is_drained);
}

void Engine::begin_closing() {
    if (running() == nullptr) {
        return;
    }
    options_.linger = std::clamp<Time>(options_.linger, 0ms, 24h); // Keeps the sums in range.
    const Time now = current_time();
    closing_ = Closing{now + options_.linger, now + options_.linger * max_lingers};
    std::ranges::for_each(attachments_, &Attachment::begin_closing);
    self_.reset();
}

void Engine::finish_closing(Running& running) {
    running.addressing.stop();
    running_.reset();

    Engine** link = &first_;
    while (*link != this) {
        link = &(*link)->next_;
    }
    *link = next_;

    for (Attachment* attachment : attachments_) {
        attachment->changed().notify_all();
    }
    changed_.notify_all();
}

/// This may run inside a task, where the scheduler cannot be entered, so it does the polling itself.
void Engine::close_now() {
    begin_closing();
    while (running_) {
        const auto now = r2::now();
        auto next = r2::never;
        for (Engine* engine = first_; engine != nullptr;) {
            next = std::min(next, std::exchange(engine, engine->next_)->poll(now));
        }
        r2::detail::idle_until(next);
    }
}

void Engine::close_all() {
    while (first_ != nullptr) {
        const SharedEngine engine = first_->shared_from_this();
        engine->close_now();
    }
}

} // namespace r2::net::detail
