#pragma once

#include <r2/input/event_source.hpp>
#include <r2/input/keys.hpp>
#include <r2/result.hpp>

#include <memory>
#include <optional>

namespace r2::input {

/// Key events from the moment it is opened. The subscription ends with it, or with the program.
class Keyboard {
public:
    [[nodiscard]] static Result<Keyboard> open();

    /// The next event, if one is waiting.
    std::optional<KeyEvent> poll() noexcept { return events_->try_next(); }

    /// Waits for the next event, also in a `select`. Gives none only if the keyboard is destroyed.
    Channel<KeyEvent>::Receive next() noexcept { return events_->next(); }

    /// Blocks until the next event. Tasks run meanwhile.
    KeyEvent read();

    /// Is the key held, going by the events taken so far?
    [[nodiscard]] bool is_down(Key key) const noexcept { return events_->source().is_down(key); }

private:
    using Events = detail::EventSource<KeyEvent, detail::KeySubscription>;

    explicit Keyboard(detail::KeySubscription keys) : events_(std::make_unique<Events>(std::move(keys))) {}

    std::unique_ptr<Events> events_;
};

} // namespace r2::input
