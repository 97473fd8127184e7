// A kernel for one test, on the host: `int 0x7f` faults there, and the signal handler answers in its place.

#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <span>
#include <utility>

struct Trap {
    std::uint64_t rax = 0;
    std::uint64_t rdi = 0;
    std::uint64_t rsi = 0;
    std::uint64_t rcx = 0;

    bool operator==(const Trap&) const = default;
};

template <class T>
T* pointer_in(std::uint64_t address) {
    return reinterpret_cast<T*>(address);
}

class ScriptedKernel {
public:
    using Script = std::function<std::uint64_t(const Trap&)>;

    explicit ScriptedKernel(Script script) : script_(std::move(script)) {
        current_ = this;
        struct sigaction action{};
        action.sa_sigaction = on_fault;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGSEGV, &action, &previous_);
    }
    explicit ScriptedKernel(std::uint64_t answer)
        : ScriptedKernel([answer](const Trap&) { return answer; }) {}
    ScriptedKernel(const ScriptedKernel&) = delete;
    ScriptedKernel& operator=(const ScriptedKernel&) = delete;
    ~ScriptedKernel() { sigaction(SIGSEGV, &previous_, nullptr); }

    [[nodiscard]] const Trap& last() const { return last_; }
    [[nodiscard]] int traps() const { return traps_; }

    /// The program's private 2 MiB, where r2 has them.
    static std::span<std::byte> frame() {
        constexpr std::size_t size = 0x200000;
        static void* const start = mmap(pointer_in<void>(0x600000), size, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        return {static_cast<std::byte*>(start), size};
    }

private:
    static void on_fault(int /*signal*/, siginfo_t* /*info*/, void* context) {
        const std::span registers(static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
        const auto get = [&](std::size_t index) { return static_cast<std::uint64_t>(registers[index]); };
        const auto* instruction = pointer_in<const unsigned char>(get(REG_RIP));
        if (instruction[0] != 0xcd || instruction[1] != 0x7f)
            std::abort();

        ++current_->traps_;
        current_->last_ = {
            .rax = get(REG_RAX), .rdi = get(REG_RDI), .rsi = get(REG_RSI), .rcx = get(REG_RCX)};
        // As on level 1, R9 gets the result too, and RCX gets RDX.
        registers[REG_RAX] = registers[REG_R9] = static_cast<greg_t>(current_->script_(current_->last_));
        registers[REG_RCX] = registers[REG_RDX];
        registers[REG_RIP] += 2;
    }

    static inline ScriptedKernel* current_ = nullptr;
    Script script_;
    struct sigaction previous_{};
    Trap last_;
    int traps_ = 0;
};
