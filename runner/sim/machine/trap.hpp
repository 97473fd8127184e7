#pragma once

#include <cstddef>
#include <span>

#include <r2/abi/kernel/handlers.hpp>

namespace r2run::sim {

/// Whether the code, of at least two bytes, starts with r2's system call instruction.
[[nodiscard]] inline bool is_trap(std::span<const std::byte> code) {
    constexpr std::byte int_opcode{0xcd};
    return code[0] == int_opcode && code[1] == std::byte{r2::abi::kernel::trap_vector};
}

} // namespace r2run::sim
