#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace r2run::sim {

/// The general registers, in the order of Linux's signal frame.
struct Registers {
    std::uint64_t r8, r9, r10, r11, r12, r13, r14, r15;
    std::uint64_t rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp;
    std::uint64_t rip, flags;
};

/// The x87 and SSE registers, as FXSAVE stores them. The defaults are those after a reset.
struct FpuState {
    std::uint16_t control_word = 0x037f;
    std::array<std::byte, 22> x87_status{};
    std::uint32_t mxcsr = 0x1f80;
    std::uint32_t mxcsr_mask = 0;
    std::array<std::array<std::byte, 16>, 8> x87{};
    std::array<std::array<std::byte, 16>, 16> xmm{};
};

/// Everything that a program can see of the processor.
struct Context {
    Registers registers{};
    FpuState fpu;
};

/// An exception that a program's own instruction raised.
struct Fault {
    enum class Kind : std::uint8_t {
        read,
        write,
        fetch,
        protection,
        invalid_opcode,
        arithmetic,
        breakpoint,
        linux_call
    };

    Kind kind;
    int signal;            ///< What Linux makes of it.
    std::uint64_t address; ///< For a read, write or fetch.
};

} // namespace r2run::sim
