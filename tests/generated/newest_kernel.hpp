#pragma once

#include "scripted_kernel.hpp"

#include <catch2/catch.hpp>
#include <r2/abi.hpp>

#include <sstream>

/// Probes are remembered for the whole process, so every test starts by letting them find a level 3 kernel.
struct NewestKernel {
    NewestKernel() {
        const ScriptedKernel kernel([](const Trap& trap) { return trap.rax == 0x44 ? 0x52325748U : 0xfcU; });
        REQUIRE(r2::abi::level() == 3);
        REQUIRE((r2::abi::has_level_2() && r2::abi::has_ranged_read() && r2::abi::has_ranged_write()));
        REQUIRE((r2::abi::has_fs_stat() && r2::abi::has_tunnel()));
    }
};

inline std::ostream& operator<<(std::ostream& out, const Trap& trap) {
    return out << std::hex << "rax " << trap.rax << " rdi " << trap.rdi << " rsi " << trap.rsi << " rcx "
               << trap.rcx;
}
