#include "sim/kernel.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include <fmt/core.h>
#include <r2/abi/kernel/dispatch.hpp>

#include "sim/calls/calls.hpp"
#include "sim/failure.hpp"
#include "standard_streams.hpp"
#include "stop_signals.hpp"

namespace r2run::sim {
namespace {

constexpr int aborted = exit_code::signal_base + SIGABRT;

/// This SDK's abort() is an exit with the code that a shell gives to SIGABRT.
bool is_abort(const Process& process, const abi::kernel::Registers& registers) {
    return process.harness && registers.number == abi::raw::number::exit && registers.args[1] == aborted;
}

} // namespace

Kernel::Kernel(const Options& options, System& system, Injector& injector, GdbStub* debugger)
    : traces_(options.trace),
      system_(&system),
      injector_(&injector),
      debugger_(debugger),
      handlers_(make_handlers(system)),
      post_mortem_(system.profile.level, system.memory) {
    if (options.timeout) {
        deadline_ = system.ticker.first_from(Clock::now() + *options.timeout);
    }
}

void Kernel::on_start(Context& context) {
    if (is_debugged(system_->first_pid)) {
        stop_in_debugger(SIGTRAP);
    }
    resume(context);
}

void Kernel::on_timer(Context& context) {
    system_->caller().context = context;
    system_->advance_time();
    resume(context);
}

void Kernel::on_call(Context& context) {
    Process& process = system_->caller();
    process.context = context;
    const bool ends_step = is_debugged(process.pid) && GdbStub::is_stepping(process);
    const Registers& in = context.registers;
    const auto registers = as_kernel_reads({.number = in.rax, .args = {in.rdi, in.rsi, in.rcx}}, *system_);
    try {
        if (!is_abort(process, registers) || confirm(process, SIGABRT, "aborted")) {
            serve(process, registers);
        }
    } catch (const CallFault& fault) {
        if (confirm(process, SIGSEGV, fmt::format("crashed: {}", fault.what()))) {
            system_->crash(process, exit_code::signal_base + SIGSEGV);
        }
    } catch (const KernelFailure& failure) {
        if (confirm(process, SIGABRT, fmt::format("stopped the machine: {}", failure.what()))) {
            system_->exit_code = aborted;
        }
    }
    if (ends_step && is_debugged(system_->first_pid)) {
        stop_in_debugger(SIGTRAP);
    }
    resume(context);
}

void Kernel::on_fault(Context& context, const Fault& fault) {
    Process& process = system_->caller();
    process.context = context;
    if (fault.kind == Fault::Kind::breakpoint && is_debugged(process.pid)) {
        stop_in_debugger(SIGTRAP);
    } else if (confirm(process, fault.signal, "crashed: " + cause_of(fault, process))) {
        system_->crash(process, exit_code::signal_base + fault.signal);
    }
    resume(context);
}

void Kernel::serve(Process& process, const abi::kernel::Registers& registers) {
    const Profile& profile = system_->profile;
    const std::uint64_t pid = process.pid;
    CallRecord& record = post_mortem_.next_call();
    record.begin(pid, registers, system_->caller_memory);

    std::optional<Word> injected;
    if (const abi::CallInfo* call = abi::kernel::identify(registers, profile.level)) {
        calm_spinning(process, *call);
        injected = injector_->intercept(*call);
    }
    if (injected) {
        record.mark_injected(profile.level);
    }
    const Word result =
        injected ? *injected : abi::kernel::dispatch(*handlers_, record, registers, profile.level);

    if (Process* survivor = system_->scheduler.with_pid(pid)) {
        record.finish(result);
        Registers& out = survivor->context.registers;
        out.rip += trap_size;
        out.rax = result;
        out.r9 = result;
        out.rcx = profile.preserves_rcx ? out.rcx : out.rdx;
    }
    if (traces_) {
        const std::string who = pid == system_->first_pid ? "" : fmt::format("[pid {}] ", pid);
        write_stream(STDERR_FILENO, who + record.describe(profile.level) + '\n');
    }
}

void Kernel::calm_spinning(Process& process, const abi::CallInfo& call) {
    constexpr int most_spins = 32;
    const bool waits =
        call.id == abi::Call::ticks || call.id == abi::Call::sleep || call.id == abi::Call::receive_wait;
    if (!waits || process.status != abi::TaskStatus::blocked) {
        return;
    }
    const Tick now = system_->ticker.now();
    spins_ = std::exchange(spin_tick_, now) == now ? spins_ + 1 : 0;
    if (spins_ >= most_spins) {
        process.busy_until = now + 1;
    }
}

bool Kernel::confirm(Process& process, int signal, std::string_view event) {
    post_mortem_.print(process, event);
    return !is_debugged(process.pid) || stop_in_debugger(signal) != GdbStub::Verdict::go_on;
}

bool Kernel::is_debugged(std::uint64_t pid) const {
    return debugger_ != nullptr && debugger_->is_attached() && pid == system_->first_pid && !finished();
}

GdbStub::Verdict Kernel::stop_in_debugger(int signal) {
    const auto verdict = debugger_->stop(first_program(), signal);
    system_->ticker.forget_pause();
    if (verdict == GdbStub::Verdict::kill) {
        system_->exit_code = exit_code::signal_base + SIGKILL;
    }
    return verdict;
}

void Kernel::check_interruptions() {
    if (finished()) {
        return;
    }
    if (const int signal = stop_signal(); signal != 0) {
        system_->exit_code = exit_code::signal_base + signal;
    } else if (deadline_ && system_->ticker.now() >= *deadline_) {
        post_mortem_.print(first_program(), "timed out");
        system_->exit_code = exit_code::timed_out;
    } else if (debugger_ != nullptr && debugger_->interrupts()) {
        stop_in_debugger(SIGINT);
    }
}

void Kernel::resume(Context& context) {
    for (check_interruptions(); !finished(); check_interruptions()) {
        const Tick now = system_->ticker.now();
        if (Process* next = system_->scheduler.executing(now)) {
            if (std::exchange(last_pid_, next->pid) != next->pid && !system_->profile.saves_fpu) {
                next->context.fpu = context.fpu;
            }
            system_->memory.activate(next->view);
            context = next->context;
            return;
        }
        const Tick wake = debugger_ != nullptr ? now + 1 : system_->next_event();
        system_->ticker.sleep_until(std::min(wake, deadline_.value_or(wake)));
        system_->advance_time();
    }
}

} // namespace r2run::sim
