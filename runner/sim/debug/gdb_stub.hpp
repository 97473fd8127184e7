#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "sim/debug/gdb_link.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/process.hpp"

namespace r2run::sim {

/// Shows one program to gdb as if it had the machine to itself: the signals that carry its calls and ticks
/// stay out of sight. gdb sets breakpoints by writing to memory, and steps by the processor's trap flag.
class GdbStub {
public:
    enum class Verdict : std::uint8_t { go_on, take_signal, kill };

    GdbStub(const std::filesystem::path& program, AddressSpace& memory) : link_(program), memory_(&memory) {}

    [[nodiscard]] bool is_attached() const { return attached_; }
    [[nodiscard]] bool interrupts() { return attached_ && link_.interrupts(); }
    [[nodiscard]] static bool is_stepping(const Process& process);

    /// Tells gdb that the program has stopped with this signal, and serves it until the user moves on.
    Verdict stop(Process& process, int signal);

    void report_exit(int code);

private:
    [[nodiscard]] std::string answer(char command, std::string_view arguments, Process& process);

    /// As much of the range ADDRESS,LENGTH as is mapped.
    [[nodiscard]] std::span<std::byte> take_range(std::string_view& arguments);

    GdbLink link_;
    AddressSpace* memory_;
    bool attached_ = true;
    bool is_running_ = false; ///< gdb has resumed the program, and waits to hear of it.
};

} // namespace r2run::sim
