#include "sim/kernel.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>
#include <r2/abi/kernel/dispatch.hpp>

#include "sim/calls/calls.hpp"
#include "sim/debug/debugger.hpp"
#include "sim/failure.hpp"

namespace r2run::sim {
namespace {

constexpr int aborted = exit_code::signal_base + SIGABRT;

/// This SDK's abort() is an exit with the code that a shell gives to SIGABRT.
bool is_abort(const Process& process, const abi::kernel::Registers& registers) {
    return process.harness && registers.number == abi::raw::number::exit && registers.args[1] == aborted;
}

} // namespace

Kernel::Kernel(const Options& options, System& system, Injector& injector)
    : options_(&options),
      system_(&system),
      injector_(&injector),
      handlers_(make_handlers(system)),
      post_mortem_(system.profile.level, system.memory) {
    if (options.timeout) {
        deadline_ = system.ticker.first_from(Clock::now() + *options.timeout);
    }
}

void Kernel::on_start(Context& context) {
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
    const Registers& in = context.registers;
    const auto registers = as_kernel_reads({.number = in.rax, .args = {in.rdi, in.rsi, in.rcx}}, *system_);
    if (is_abort(process, registers) && examine(process, "aborted")) {
        return;
    }

    const std::uint64_t pid = process.pid;
    CallRecord& record = post_mortem_.next_call();
    record.begin(pid, registers, system_->caller_memory);
    try {
        serve(registers, record);
    } catch (const CallFault& fault) {
        if (examine(process, fmt::format("crashed: {}", fault.what()))) {
            return;
        }
        system_->crash(process, exit_code::signal_base + SIGSEGV);
    } catch (const KernelFailure& failure) {
        if (examine(process, fmt::format("stopped the machine: {}", failure.what()))) {
            return;
        }
        system_->exit_code = aborted;
    }
    if (options_->trace) {
        const std::string who = pid == system_->first_pid ? "" : fmt::format("[pid {}] ", pid);
        fmt::print(stderr, "{}{}\n", who, record.describe(system_->profile.level));
    }
    resume(context);
}

void Kernel::on_fault(Context& context, const Fault& fault) {
    Process& process = system_->caller();
    process.context = context;
    if (examine(process, "crashed: " + cause_of(fault, process))) {
        return;
    }
    system_->crash(process, exit_code::signal_base + fault.signal);
    resume(context);
}

void Kernel::serve(const abi::kernel::Registers& registers, CallRecord& record) {
    const Profile& profile = system_->profile;
    const std::uint64_t pid = system_->caller().pid;
    const abi::CallInfo* call = abi::kernel::identify(registers, profile.level);
    std::optional<Word> injected;
    if (call != nullptr) {
        calm_spinning(*call);
        injected = injector_->intercept(*call);
    }
    if (injected) {
        record.mark_injected(profile.level);
    }
    const Word result =
        injected ? *injected : abi::kernel::dispatch(*handlers_, record, registers, profile.level);

    if (Process* process = system_->scheduler.with_pid(pid)) {
        record.finish(result);
        Registers& out = process->context.registers;
        out.rax = result;
        out.r9 = result;
        out.rcx = profile.preserves_rcx ? out.rcx : out.rdx;
    }
}

void Kernel::calm_spinning(const abi::CallInfo& call) {
    constexpr int most_spins = 32;
    Process& process = system_->caller();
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

bool Kernel::examine(const Process& process, std::string_view event) {
    post_mortem_.print(process, event);
    if (options_->gdb) {
        Debugger::stop_on_return();
    }
    return options_->gdb;
}

void Kernel::check_limits() {
    if (finished()) {
        return;
    }
    if (const int signal = stop_signal(); signal != 0) {
        system_->exit_code = exit_code::signal_base + signal;
    } else if (deadline_ && system_->ticker.now() >= *deadline_) {
        post_mortem_.print(*system_->scheduler.with_pid(system_->first_pid), "timed out");
        system_->exit_code = exit_code::timed_out;
    }
}

void Kernel::resume(Context& context) {
    for (check_limits(); !finished(); check_limits()) {
        if (const Process* next = system_->scheduler.executing(system_->ticker.now())) {
            system_->memory.activate(next->view);
            context.registers = next->context.registers;
            if (system_->profile.saves_fpu) {
                context.fpu = next->context.fpu;
            }
            return;
        }
        const Tick wake = system_->next_event();
        system_->ticker.sleep_until(std::min(wake, deadline_.value_or(wake)));
        system_->advance_time();
    }
}

} // namespace r2run::sim
