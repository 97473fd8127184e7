#pragma once

#include <r2/task.hpp>

#include <string>
#include <utility>

namespace task_test {

/// Virtual time, and a check that no test leaves a task behind.
struct Fixture {
    Fixture() = default;
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;

    ~Fixture() {
        if (r2::live_tasks() != 0) {
            std::terminate();
        }
    }

    [[nodiscard]] long elapsed_ms() const { return time.now().time_since_epoch().count(); }

    r2::VirtualTime time;
};

/// Appends its mark to a log when it is destroyed.
class Witness {
public:
    Witness(std::string& log, char mark) : log_(&log), mark_(mark) {}
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;
    ~Witness() { *log_ += mark_; }

private:
    std::string* log_;
    char mark_;
};

inline r2::task<int> value_after(r2::Clock::duration delay, int value) {
    co_await r2::sleep_for(delay);
    co_return value;
}

inline r2::task<> wait_for_ever() {
    co_await r2::sleep_until(r2::never);
}

} // namespace task_test
