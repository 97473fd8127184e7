#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "options.hpp"
#include "sim/debug/injector.hpp"
#include "sim/debug/post_mortem.hpp"
#include "sim/machine/cpu.hpp"
#include "sim/system.hpp"

namespace r2run::sim {

/// Answers the processor's traps, ticks and faults, and decides which program it goes on with.
class Kernel final : public Supervisor {
public:
    Kernel(const Options& options, System& system, Injector& injector);

    void on_start(Context& context) override;
    void on_call(Context& context) override;
    void on_timer(Context& context) override;
    void on_fault(Context& context, const Fault& fault) override;

    [[nodiscard]] bool finished() const override { return system_->exit_code.has_value(); }

private:
    void serve(const abi::kernel::Registers& registers, CallRecord& record);

    /// Spares the host a program that has asked to wait, runs on, and now watches the clock.
    void calm_spinning(const abi::CallInfo& call);

    /// Reports the event. Under gdb it also stops there, and returns true: the context must then stay as it
    /// is.
    bool examine(const Process& process, std::string_view event);

    void check_limits();

    /// Sleeps until a program can run or the run is over, and switches to that program.
    void resume(Context& context);

    const Options* options_;
    System* system_;
    Injector* injector_;
    std::unique_ptr<abi::kernel::Handlers> handlers_;
    PostMortem post_mortem_;
    std::optional<Tick> deadline_;
    Tick spin_tick_ = 0;
    int spins_ = 0;
};

} // namespace r2run::sim
