#pragma once

#include <filesystem>

#include "posix.hpp"

namespace r2run::sim {

/// Runs the simulator under gdb, which sees the r2 program as the executable.
class Debugger {
public:
    /// Returns in a child process, so call it before any thread starts. The parent becomes gdb.
    explicit Debugger(const std::filesystem::path& program);

    /// Lets gdb attach, and waits for that. The program must be in memory, for gdb to set breakpoints.
    void attach();

    /// Stops in gdb as soon as the simulator has returned to the program's context.
    static void stop_on_return();

private:
    Fd ready_;
};

} // namespace r2run::sim
