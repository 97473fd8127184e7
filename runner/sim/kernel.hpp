#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "options.hpp"
#include "sim/debug/gdb_stub.hpp"
#include "sim/debug/injector.hpp"
#include "sim/debug/post_mortem.hpp"
#include "sim/machine/cpu.hpp"
#include "sim/system.hpp"

namespace r2run::sim {

/// Answers the processor's traps, ticks and faults, and decides which program it goes on with.
class Kernel final : public Supervisor {
public:
    /// The debugger is null without --gdb.
    Kernel(const Options& options, System& system, Injector& injector, GdbStub* debugger);

    void on_start(Context& context) override;
    void on_call(Context& context) override;
    void on_timer(Context& context) override;
    void on_fault(Context& context, const Fault& fault) override;

    [[nodiscard]] bool finished() const override { return system_->exit_code.has_value(); }

private:
    void serve(Process& process, const abi::kernel::Registers& registers);

    /// Spares the host a program that has asked to wait, runs on, and now watches the clock.
    void calm_spinning(Process& process, const abi::CallInfo& call);

    /// Reports a fatal event, and tells whether it stands. A user of gdb can have the instruction run again.
    [[nodiscard]] bool confirm(Process& process, int signal, std::string_view event);

    [[nodiscard]] Process& first_program() const { return *system_->scheduler.with_pid(system_->first_pid); }
    [[nodiscard]] bool is_debugged(std::uint64_t pid) const;
    GdbStub::Verdict stop_in_debugger(int signal);

    void check_interruptions();

    /// Sleeps until a program can run or the run is over, and switches to that program.
    void resume(Context& context);

    bool traces_;
    System* system_;
    Injector* injector_;
    GdbStub* debugger_;
    std::unique_ptr<abi::kernel::Handlers> handlers_;
    PostMortem post_mortem_;
    std::optional<Tick> deadline_;
    std::uint64_t last_pid_ = 0; ///< Of the program whose state the FPU holds.
    Tick spin_tick_ = 0;
    int spins_ = 0;
};

} // namespace r2run::sim
