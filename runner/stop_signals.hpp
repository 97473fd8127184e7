#pragma once

#include <csignal>
#include <utility>
#include <vector>

namespace r2run {

/// Turns SIGINT, SIGTERM and SIGHUP into a request to stop while it lives, so that files are saved before
/// r2run ends. Such a signal interrupts a waiting system call.
class StopSignals {
public:
    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals(StopSignals&&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    StopSignals& operator=(StopSignals&&) = delete;

    /// A signal that has arrived now takes its usual course, so a calling shell sees it.
    ~StopSignals();

private:
    std::vector<std::pair<int, struct sigaction>> replaced_;
};

void request_stop(int signal);

/// The signal that has asked for the run to end; otherwise 0.
[[nodiscard]] int stop_signal();

} // namespace r2run
