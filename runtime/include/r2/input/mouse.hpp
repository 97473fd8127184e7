#pragma once

#include <r2/abi.hpp>
#include <r2/detail/lease.hpp>
#include <r2/input/event_source.hpp>
#include <r2/result.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

namespace r2::input {

struct MouseButtons {
    bool left = false;
    bool right = false;
    bool middle = false;

    bool operator==(const MouseButtons&) const = default;
};

struct MouseEvent {
    /// Movement to the right and down, as on a canvas: -256 to 256.
    int dx = 0;
    int dy = 0;
    MouseButtons held;
    /// The buttons that changed with this event.
    MouseButtons pressed;
    MouseButtons released;

    bool operator==(const MouseEvent&) const = default;
};

/// The event for a packet, given the buttons that were held before it.
[[nodiscard]] MouseEvent decode(const abi::MousePacket& packet, MouseButtons before) noexcept;

/// Mouse events from the moment it is opened. The subscription ends with it, or with the program.
class Mouse {
public:
    /// Needs ABI level 2. A program can have one at a time.
    [[nodiscard]] static Result<Mouse> open();

    /// The next event, if one is waiting.
    std::optional<MouseEvent> poll() noexcept { return events_->try_next(); }

    /// Waits for the next event, also in a `select`. Gives none only if the mouse is destroyed.
    Channel<MouseEvent>::Receive next() noexcept { return events_->next(); }

    /// Blocks until the next event. Tasks run meanwhile.
    MouseEvent read();

private:
    class Subscription {
    public:
        explicit Subscription(detail::Lease lease) noexcept : lease_(std::move(lease)) {}
        std::optional<MouseEvent> poll() noexcept;

    private:
        detail::Lease lease_;
        std::array<abi::MousePacket, 5> packets_{};
        std::size_t count_ = 0;
        std::size_t next_ = 0;
        MouseButtons held_;
    };

    using Events = detail::EventSource<MouseEvent, Subscription>;

    explicit Mouse(Subscription packets) : events_(std::make_unique<Events>(std::move(packets))) {}

    std::unique_ptr<Events> events_;
};

} // namespace r2::input
