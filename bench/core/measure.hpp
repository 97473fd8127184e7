#pragma once

#include <x86gprintrin.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <r2/print.hpp>

/// The fewest cycles that each piece of work took. They take turns, so that a slow spell hits them all.
/// The counter is the host's, in the simulator and under QEMU alike.
template <typename... Work>
auto best_in_turns(int rounds, Work... work) {
    std::array<std::uint64_t, sizeof...(Work)> best{};
    best.fill(UINT64_MAX);
    const auto time = [](auto& run, std::uint64_t& record) {
        const std::uint64_t start = __rdtsc();
        run();
        record = std::min<std::uint64_t>(record, __rdtsc() - start);
    };
    for (int round = 0; round < rounds; ++round) {
        std::size_t index = 0;
        (time(work, best[index++]), ...);
    }
    return best;
}

/// A line for bench.py: the cycles that one of `units` took.
inline void report(std::string_view name, std::uint64_t cycles, std::size_t units) {
    r2::println("= {} = {}", name, static_cast<double>(cycles) / static_cast<double>(units));
}
