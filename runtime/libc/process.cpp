#include <unistd.h>

#include <array>
#include <cassert>
#include <charconv>
#include <csignal>
#include <cstdlib>

#include <r2/panic.hpp>

#include "descriptor.hpp"

// A program that never calls `signal` has no handler to run, and need not link the table of them.
#pragma weak raise

extern "C" {

// The kernel has no call for a program's own id. This one is good for `kill` only.
pid_t getpid() {
    return 1;
}

// `raise` ends here for a signal without a handler.
int kill(pid_t process, int signal) {
    if (process != getpid()) {
        return r2::libc::fail_with(ESRCH);
    }
    if (signal == SIGABRT) {
        r2::panic("Aborted");
    }
    if (signal != 0) {
        _exit(128 + signal);
    }
    return 0;
}

void abort() {
    if (int (*const volatile linked)(int) = raise) {
        linked(SIGABRT);
    }
    r2::panic("Aborted");
}

void __assert_func(const char* file, int line, const char* function, const char* condition) {
    std::array<char, 12> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), line).ptr;
    r2::panic({file,
               ":",
               {digits.data(), end},
               ": ",
               function != nullptr ? function : "",
               ": Assertion `",
               condition,
               "' failed."});
}

} // extern "C"
