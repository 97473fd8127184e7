#include "sim/debug/post_mortem.hpp"

#include <fmt/core.h>

#include "sim/debug/backtrace.hpp"

namespace r2run::sim {

void PostMortem::print(const Process& process, std::string_view event) const {
    memory_->activate(process.view);
    const WordReader read_word = [&](std::uint64_t address) -> std::optional<std::uint64_t> {
        if (memory_->mapped_from(address) < sizeof(Word)) {
            return std::nullopt;
        }
        return peek<Word>(memory_->reach(address, sizeof(Word)));
    };

    std::string name = process.name;
    std::erase(name, ' ');
    std::string text = fmt::format("{} (pid {}) {}\n", name, process.pid, event);
    text += backtrace(*process.image, process.context.registers, read_word);

    std::string calls;
    for (std::size_t age = 0; age < calls_.size(); ++age) {
        if (const CallRecord& call = calls_.at((call_count_ + age) % calls_.size());
            call.pid() == process.pid) {
            calls += "\n  " + call.describe(level_);
        }
    }
    report(text + "last calls:" + (calls.empty() ? " none" : calls));
}

std::string cause_of(const Fault& fault, const Process& process) {
    using enum Fault::Kind;
    const auto guard = process.view.guard_page;
    if ((fault.kind == read || fault.kind == write) && guard && fault.address - *guard < page_size) {
        return "stack overflow";
    }
    const std::string_view hint =
        fault.address < page_size ? " (a null pointer, or use of the FS register)" : "";
    switch (fault.kind) {
    case read: return fmt::format("read of unmapped address {:#x}{}", fault.address, hint);
    case write: return fmt::format("write to unmapped address {:#x}{}", fault.address, hint);
    case fetch: return fmt::format("jump to unmapped address {:#x}", fault.address);
    case protection:
        return "protection fault (a privileged instruction, a wild pointer or a misaligned vector)";
    case invalid_opcode: return "invalid instruction (such as a trap that the compiler has placed)";
    case arithmetic: return "division by zero, or another arithmetic fault";
    case breakpoint: return "breakpoint instruction";
    case linux_call:
        return fmt::format("Linux system call {}, which r2 does not have", process.context.registers.rax);
    }
    return "unknown fault";
}

} // namespace r2run::sim
