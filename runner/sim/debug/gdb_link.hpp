#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "posix.hpp"

namespace r2run::sim {

/// A gdb on r2run's terminal, and the packets of its remote protocol. They travel over a pseudo-terminal,
/// since a port would let any local user run code in this process.
class GdbLink {
public:
    /// gdb loads the program's symbols, connects, and runs it as far as main.
    explicit GdbLink(const std::filesystem::path& program);
    GdbLink(const GdbLink&) = delete;
    GdbLink& operator=(const GdbLink&) = delete;

    /// Waits for the user to leave gdb.
    ~GdbLink();

    /// Waits for a packet. Empty if gdb has gone, or r2run has been told to end.
    [[nodiscard]] std::optional<std::string> receive();
    void send(std::string_view packet);

    /// Whether gdb wants the running program to stop, or has gone.
    [[nodiscard]] bool interrupts();

private:
    [[nodiscard]] std::optional<char> next_byte();

    Fd line_;
    pid_t gdb_ = 0;
};

} // namespace r2run::sim
