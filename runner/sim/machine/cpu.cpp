#include "sim/machine/cpu.hpp"

#include <asm/prctl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>

#include "sim/machine/address_space.hpp"
#include "sim/machine/trap.hpp"

namespace r2run::sim {
namespace {

constexpr int timer_signal = SIGALRM;
constexpr std::array entry_signals{timer_signal, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};

/// r2 code lies below this address and the host's, being position-independent, above it.
constexpr std::uint64_t guest_limit = std::uint64_t{1} << 32;

struct Session {
    Supervisor* supervisor = nullptr;
    std::uint64_t host_fs_base = 0;
    std::optional<Context> host; ///< Where run_natively() waits.
    std::exception_ptr error;
};

Session session; // A signal handler takes no argument.

Context load(const mcontext_t& frame) {
    Context context;
    std::memcpy(&context.registers, &frame.gregs, sizeof context.registers);
    std::memcpy(static_cast<void*>(&context.fpu), frame.fpregs, sizeof context.fpu);
    return context;
}

void store(const Context& context, mcontext_t& frame) {
    std::memcpy(&frame.gregs, &context.registers, sizeof context.registers);
    std::memcpy(frame.fpregs, &context.fpu, sizeof context.fpu);
}

/// Linux reports a software interrupt that it does not know as a protection fault at the instruction.
bool is_call(const siginfo_t& info, std::uint64_t rip) {
    return info.si_signo == SIGSEGV && info.si_code == SI_KERNEL && rip < guest_limit &&
           is_trap(at(rip, trap_size));
}

Fault::Kind kind_of(const siginfo_t& info, const mcontext_t& frame) {
    constexpr greg_t page_fault_write = 1 << 1;
    constexpr greg_t page_fault_fetch = 1 << 4;
    switch (info.si_signo) {
    case SIGILL: return Fault::Kind::invalid_opcode;
    case SIGFPE: return Fault::Kind::arithmetic;
    case SIGTRAP: return Fault::Kind::breakpoint;
    case SIGSYS: return Fault::Kind::linux_call;
    default: break;
    }
    if (info.si_code == SI_KERNEL) {
        return Fault::Kind::protection;
    }
    if ((frame.gregs[REG_ERR] & page_fault_fetch) != 0) {
        return Fault::Kind::fetch;
    }
    return (frame.gregs[REG_ERR] & page_fault_write) != 0 ? Fault::Kind::write : Fault::Kind::read;
}

void deliver(const siginfo_t& info, ucontext_t& frame, Context& context) {
    Supervisor& supervisor = *session.supervisor;
    if (!session.host) {
        session.host = context;
        sigdelset(&frame.uc_sigmask, timer_signal);
        context = {};
        supervisor.on_start(context);
    } else if (info.si_signo == timer_signal) {
        supervisor.on_timer(context);
    } else if (is_call(info, context.registers.rip)) {
        supervisor.on_call(context);
    } else {
        supervisor.on_fault(context, {.kind = kind_of(info, frame.uc_mcontext),
                                      .signal = info.si_signo,
                                      .address = reinterpret_cast<std::uint64_t>(info.si_addr)});
    }
}

/// Tells whether the frame now leads into r2 code. Not inlined, so that it runs wholly with the host's FS.
[[gnu::noinline]] bool supervise(const siginfo_t& info, ucontext_t& frame) noexcept {
    Context context = load(frame.uc_mcontext);
    try {
        deliver(info, frame, context);
    } catch (...) {
        session.error = std::current_exception();
    }
    const bool goes_on = !session.error && !session.supervisor->finished();
    if (!goes_on) {
        context = session.host.value_or(context);
        sigaddset(&frame.uc_sigmask, timer_signal);
    }
    store(context, frame.uc_mcontext);
    return goes_on;
}

// r2 leaves the FS base at 0, so a program that uses it must fault here too. Until the host's is back,
// thread-local storage and the stack protector's canary are out of reach.
[[gnu::no_stack_protector]] void enter(int /*signal*/, siginfo_t* info, void* frame) {
    // Linux leaves this flag as the program set it, and the host's code would not survive it.
    constexpr std::uint64_t alignment_check = 1U << 18U;
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~alignment_check);
    syscall(SYS_arch_prctl, ARCH_SET_FS, session.host_fs_base);
    if (supervise(*info, *static_cast<ucontext_t*>(frame))) {
        syscall(SYS_arch_prctl, ARCH_SET_FS, 0);
    }
}

/// Handles the signals, on a stack of their own, for as long as it lives.
class SignalHandlers {
public:
    SignalHandlers() {
        const stack_t stack{.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = sizeof(Stack)};
        checked(sigaltstack(&stack, nullptr), "cannot set the signal stack");
        struct sigaction action{};
        action.sa_sigaction = enter;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        for (const int signal : entry_signals) {
            sigaddset(&action.sa_mask, signal);
        }
        for (const int signal : entry_signals) {
            struct sigaction old{};
            checked(sigaction(signal, &action, &old), "cannot handle signals");
            replaced_.emplace_back(signal, old);
        }
    }
    SignalHandlers(const SignalHandlers&) = delete;
    SignalHandlers(SignalHandlers&&) = delete;
    SignalHandlers& operator=(const SignalHandlers&) = delete;
    SignalHandlers& operator=(SignalHandlers&&) = delete;

    ~SignalHandlers() {
        for (const auto& [signal, action] : replaced_) {
            sigaction(signal, &action, nullptr);
        }
        const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
        sigaltstack(&none, nullptr);
    }

private:
    using Stack = std::array<std::byte, std::size_t{8} << 20>;

    std::unique_ptr<Stack> stack_ = std::make_unique_for_overwrite<Stack>();
    std::vector<std::pair<int, struct sigaction>> replaced_;
};

/// Raises the timer signal at the start of every tick.
auto start_timer(const Ticker& ticker) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = timer_signal;
    timer_t id{};
    checked(timer_create(CLOCK_MONOTONIC, &event, &id), "cannot create a timer");
    std::shared_ptr<void> timer(id, timer_delete);

    const itimerspec times{.it_interval = to_timespec(ticker.period()),
                           .it_value = to_timespec(ticker.start_of(ticker.now() + 1).time_since_epoch())};
    checked(timer_settime(id, TIMER_ABSTIME, &times, nullptr), "cannot start the timer");
    checked(prctl(PR_SET_TIMERSLACK, 1), "cannot make sleeps exact");
    return timer;
}

/// Makes a Linux system call from r2 code raise SIGSYS instead of reaching the host.
void forbid_linux_calls() {
    constexpr std::uint32_t rip_high_half = offsetof(seccomp_data, instruction_pointer) + 4;
    std::array<sock_filter, 6> filter{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, rip_high_half),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{.len = filter.size(), .filter = filter.data()};
    checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot filter system calls");
    checked(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program),
            "cannot filter system calls");
}

} // namespace

void run_natively(Supervisor& supervisor, const Ticker& ticker) {
    session.supervisor = &supervisor;
    checked(syscall(SYS_arch_prctl, ARCH_GET_FS, &session.host_fs_base), "cannot read the FS base");
    forbid_linux_calls();

    // The timer may interrupt r2 code only. Its first signal, raised by hand, leads there.
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, timer_signal);
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    const SignalHandlers handlers;
    const auto timer = start_timer(ticker);
    checked(raise(timer_signal), "cannot start the program");
    pthread_sigmask(SIG_UNBLOCK, &mask, nullptr);

    if (session.error) {
        std::rethrow_exception(session.error);
    }
}

} // namespace r2run::sim
