#include "stop_signals.hpp"

namespace r2run {
namespace {

volatile std::sig_atomic_t requested = 0;

} // namespace

// It may interrupt a simulated program, whose stack and FS base are not the host's.
[[gnu::no_stack_protector]] void request_stop(int signal) {
    requested = signal;
}

int stop_signal() {
    return requested;
}

StopSignals::StopSignals() {
    struct sigaction action{};
    action.sa_handler = request_stop;
    action.sa_flags = SA_ONSTACK;
    ::sigfillset(&action.sa_mask);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction old{};
        ::sigaction(signal, nullptr, &old);
        if (old.sa_handler != SIG_IGN) { // As under nohup.
            ::sigaction(signal, &action, nullptr);
            replaced_.emplace_back(signal, old);
        }
    }
}

StopSignals::~StopSignals() {
    for (const auto& [signal, action] : replaced_) {
        ::sigaction(signal, &action, nullptr);
    }
    if (requested != 0) {
        static_cast<void>(std::raise(requested));
    }
}

} // namespace r2run
