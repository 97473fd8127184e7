#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace bench {

// goroutines.go has the same figures.
inline constexpr int operations = 200'000;
inline constexpr int batch = 8;

/// Prints the nanoseconds for each operation in the best of seven runs. `work` returns how many it did.
template <typename Work>
void measure(const char* name, Work work) {
    double best = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 7; ++run) {
        const auto start = std::chrono::steady_clock::now();
        if (work() != operations) {
            std::abort();
        }
        const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
        best = std::min(best, elapsed.count() / operations);
    }
    std::printf("%s %f\n", name, best);
}

} // namespace bench
