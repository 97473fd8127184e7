#pragma once

#include <x86gprintrin.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <r2/print.hpp>

/// The fewest cycles that `work` took. The counter is the host's, in the simulator and under QEMU alike.
template <typename Work>
std::uint64_t best_of(int rounds, Work work) {
    std::uint64_t best = UINT64_MAX;
    for (int round = 0; round < rounds; ++round) {
        const std::uint64_t start = __rdtsc();
        work();
        best = std::min<std::uint64_t>(best, __rdtsc() - start);
    }
    return best;
}

/// A line for bench.py: the cycles that one of `units` took.
inline void report(std::string_view name, std::uint64_t cycles, std::size_t units) {
    r2::println("= {} = {}", name, static_cast<double>(cycles) / static_cast<double>(units));
}
