#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// From the linker script. The stack grows down from its top, through the canary, into the guard page.
extern "C" {
extern std::byte __r2_stack_guard[];
extern std::array<std::uint64_t, 512> __r2_stack_canary;
extern std::byte __r2_stack_top[];
}

namespace r2::detail {

inline constexpr std::uint64_t canary_word = 0xdead'57ac'c0ff'ee42;

[[noreturn]] void report_stack_overflow() noexcept;

/// Ends the program if the stack has grown into the top of the canary. Cheap enough for every task switch.
/// The whole canary is checked at exit.
inline void check_stack() noexcept {
#ifdef __r2__
    std::uint64_t damage = 0;
    for (std::size_t i = 1; i <= 8; ++i) {
        damage |= __r2_stack_canary[__r2_stack_canary.size() - i] ^ canary_word;
    }
    if (damage != 0) [[unlikely]] {
        report_stack_overflow();
    }
#endif
}

} // namespace r2::detail
