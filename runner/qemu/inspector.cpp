#include "qemu/inspector.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <r2/abi.hpp>
#include <r2/detail/harness_protocol.hpp>

#include "sim/debug/backtrace.hpp"
#include "sim/machine/trap.hpp"
#include "text.hpp"

namespace r2run::qemu {
namespace {

// Intel's Software Developer's Manual, volume 3, sections 6.14 and 8.7.
constexpr std::uint64_t ring0_stack_offset = 4;
constexpr std::uint64_t interrupt_stacks_offset = 36;
constexpr std::uint64_t double_fault_gate_offset = std::uint64_t{8} * 16;

struct InterruptFrame {
    std::uint64_t rip, cs, flags, rsp, ss;
};

constexpr auto program_memory = r2::abi::regions::image;

bool is_in_program(std::uint64_t address) {
    return address - program_memory.start <= program_memory.size() - sizeof address;
}

template <class T>
T decode(std::span<const std::byte> bytes) {
    T value{};
    std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
    return value;
}

} // namespace

void Inspector::attach() {
    kernel_stack_ = word_at(machine_.cpu().task_state + ring0_stack_offset);
    physical_frame_ = machine_.physical_address(program_memory.start);

    // The call that has paused the machine is known, and so shows where the kernel saves those registers.
    saved_number_ = find_saved(r2::abi::raw::number::port_write);
    if (const auto record = image_.harness()) {
        saved_argument_ = find_saved(record->address + offsetof(r2::detail::HarnessRecord, port_value));
    }
}

std::optional<std::uint64_t> Inspector::find_saved(std::uint64_t value) {
    constexpr std::size_t entry_words = 32;
    using Words = std::array<std::uint64_t, entry_words>;
    const auto words = decode<Words>(machine_.read_physical(kernel_stack_ - sizeof(Words), sizeof(Words)));
    const auto found = std::find(words.rbegin(), words.rend(), value);
    const auto depth = static_cast<std::size_t>(found - words.rbegin()) + 1;
    return found != words.rend() ? std::optional(kernel_stack_ - (depth * sizeof value)) : std::nullopt;
}

std::optional<int> Inspector::bare_exit_code(const TextScreen& screen) {
    const auto last_site = site();
    if (screen.fault() || !last_site || stop_at(*last_site) != Stop::exit) {
        return std::nullopt;
    }
    if (!saved_argument_) {
        refuse("the program has ended by a bare exit call, whose code cannot be found on this kernel");
    }
    return static_cast<std::uint8_t>(word_at(*saved_argument_));
}

std::optional<Crash> Inspector::crash(const TextScreen& screen) {
    const auto fault = screen.fault();
    if (kernel_stack_ == 0) { // The tables may not be there yet.
        return fault ? std::optional(Crash{.fault = *fault, .site = std::nullopt}) : std::nullopt;
    }
    // The kernel turns every page fault and division by zero into a double fault, whose frame the CPU leaves
    // behind even when there is no text screen to report on.
    const CpuState cpu = machine_.cpu();
    if (const auto frame = double_fault_frame(cpu)) {
        const Fault cause =
            cpu.fault_address != 0
                ? Fault{.description = "crashed: page fault", .signal = SIGSEGV}
                : Fault{.description = "crashed: double fault, as for a division by zero", .signal = SIGFPE};
        return Crash{.fault = cause, .site = is_in_program(frame->rsp) ? frame : site()};
    }
    const auto last_site = site();
    if (!fault) {
        if (!last_site || stop_at(*last_site) != Stop::trap) {
            return std::nullopt;
        }
        return Crash{.fault = {.description = "crashed: invalid opcode", .signal = SIGILL},
                     .site = last_site};
    }
    const auto shown = screen.fault_addresses();
    const auto is_other_program = [&](std::uint64_t rip) {
        return last_site && rip != last_site->rip && is_in_program(rip);
    };
    if (!shown.empty() && std::ranges::all_of(shown, is_other_program)) {
        return std::nullopt;
    }
    return Crash{.fault = *fault, .site = last_site};
}

Inspector::Stop Inspector::stop_at(const Site& site) {
    constexpr std::string_view ud2 = "\x0f\x0b";
    if (!is_in_program(site.rip - 2)) {
        return Stop::none;
    }
    const Bytes code = machine_.read_physical(physical_frame_ + (site.rip - 2 - program_memory.start), 4);
    if (!as_text(code).ends_with(ud2)) {
        return Stop::none;
    }
    // abi::exit is a system call with a trap behind it.
    const bool follows_call = sim::is_trap(code);
    const bool is_exit =
        follows_call && (!saved_number_ || word_at(*saved_number_) == r2::abi::raw::number::exit);
    return is_exit ? Stop::exit : Stop::trap;
}

std::optional<Site> Inspector::site() {
    if (kernel_stack_ == 0) {
        return std::nullopt;
    }
    const CpuState cpu = machine_.cpu();
    if (cpu.ring == 3 && word_at(cpu.task_state + ring0_stack_offset) == kernel_stack_) {
        return Site{.rip = cpu.rip, .rsp = cpu.rsp, .rbp = cpu.rbp};
    }
    return frame_below(kernel_stack_);
}

std::string Inspector::backtrace(const Site& site) {
    const Bytes memory = machine_.read_physical(physical_frame_, program_memory.size());
    sim::Registers registers{};
    registers.rip = site.rip;
    registers.rsp = site.rsp;
    registers.rbp = site.rbp;
    return sim::backtrace(image_, registers, [&](std::uint64_t address) -> std::optional<std::uint64_t> {
        if (!is_in_program(address)) {
            return std::nullopt;
        }
        return decode<std::uint64_t>(std::span(memory).subspan(address - program_memory.start));
    });
}

// The kernel maps its own memory one to one.
std::uint64_t Inspector::word_at(std::uint64_t address) {
    return decode<std::uint64_t>(machine_.read_physical(address, sizeof(std::uint64_t)));
}

std::optional<Site> Inspector::frame_below(std::uint64_t stack_top) {
    constexpr std::uint64_t alignment = 16;
    if (stack_top < 2 * sizeof(InterruptFrame)) {
        return std::nullopt;
    }
    const std::uint64_t address = (stack_top / alignment * alignment) - sizeof(InterruptFrame);
    const auto frame = decode<InterruptFrame>(machine_.read_physical(address, sizeof(InterruptFrame)));
    return frame.cs != 0 ? std::optional(Site{.rip = frame.rip, .rsp = frame.rsp}) : std::nullopt;
}

std::optional<Site> Inspector::double_fault_frame(const CpuState& cpu) {
    const std::uint64_t stack_number = (word_at(cpu.interrupt_table + double_fault_gate_offset) >> 32U) & 7U;
    if (stack_number == 0) {
        return std::nullopt;
    }
    return frame_below(word_at(cpu.task_state + interrupt_stacks_offset + (8 * (stack_number - 1))));
}

} // namespace r2run::qemu
