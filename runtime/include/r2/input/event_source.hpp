#pragma once

#include <r2/task/channel.hpp>
#include <r2/task/scheduler.hpp>

#include <optional>
#include <utility>

namespace r2::detail {

/// Makes a device awaitable. The kernel has no call that waits for input, so `Source::poll()` is asked at
/// intervals, and only while a task waits.
template <typename Event, typename Source>
class EventSource final : public Poller {
public:
    explicit EventSource(Source source) noexcept : source_(std::move(source)) {}

    std::optional<Event> try_next() noexcept {
        return events_.size() > 0 ? events_.try_receive() : source_.poll();
    }

    typename Channel<Event>::Receive next() noexcept { return events_.receive(); }

    [[nodiscard]] const Source& source() const noexcept { return source_; }

    Clock::time_point poll(Clock::time_point now) override {
        while (events_.has_receiver()) {
            const std::optional<Event> event = source_.poll();
            if (!event) {
                return now + interval;
            }
            events_.try_send(*event);
        }
        return never;
    }

private:
    static constexpr Clock::duration interval{5};

    Source source_;
    Channel<Event> events_{unbounded};
};

} // namespace r2::detail
