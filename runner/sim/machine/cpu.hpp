#pragma once

#include "sim/machine/context.hpp"
#include "sim/machine/ticker.hpp"

namespace r2run::sim {

/// The length of the trap instruction.
inline constexpr std::uint64_t trap_size = 2;

/// What the processor enters when a program stops running. Each function may change the context, and
/// execution goes on from it.
class Supervisor {
public:
    Supervisor() = default;
    Supervisor(const Supervisor&) = delete;
    Supervisor(Supervisor&&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    Supervisor& operator=(Supervisor&&) = delete;
    virtual ~Supervisor() = default;

    /// Fills in the first context to run.
    virtual void on_start(Context& context) = 0;
    /// The context still points at the trap instruction.
    virtual void on_call(Context& context) = 0;
    virtual void on_timer(Context& context) = 0;
    virtual void on_fault(Context& context, const Fault& fault) = 0;

    [[nodiscard]] virtual bool finished() const = 0;
};

/// Runs r2 code natively on this thread until the supervisor has finished, or throws.
///
/// Traps, faults and timer ticks all arrive as signals, and the supervisor runs in their handler. It may
/// call anything there, because the code that a signal interrupts is always r2's and holds no host lock.
void run_natively(Supervisor& supervisor, const Ticker& ticker);

} // namespace r2run::sim
