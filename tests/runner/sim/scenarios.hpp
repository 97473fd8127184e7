#pragma once

#include <cstdio>
#include <span>
#include <string_view>

#include "raw_calls.hpp"

/// One program with many behaviours, for the Python tests. Its first argument picks one.
namespace sim_test {

using Arguments = std::span<char*>;

struct Scenario {
    std::string_view name;
    void (*run)(Arguments arguments);
};

[[nodiscard]] std::span<const Scenario> process_scenarios();
[[nodiscard]] std::span<const Scenario> device_scenarios();
[[nodiscard]] std::span<const Scenario> network_scenarios();

inline void show(const char* name, Word value) {
    std::printf("%s=%lu\n", name, value);
    std::fflush(stdout);
}

} // namespace sim_test
