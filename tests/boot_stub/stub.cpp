// A stand-in for a kernel, so that QEMU can check our executables on a machine that has no r2 image. It runs
// the Multiboot module in true ring 3 and answers print, ticks and exit. Its numbers are its own copy, not
// the spec's, so that it checks the binding too.

#include <elf.h>

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace {

constexpr std::uint16_t output_port = 0xe9;
constexpr std::uint16_t exit_port = 0xf4;

struct MultibootInfo {
    std::array<std::uint32_t, 6> unused;
    std::uint32_t modules;
};

struct [[gnu::packed]] TaskState {
    std::uint32_t reserved = 0;
    std::uint64_t ring0_stack = 0;
    std::array<std::uint16_t, 45> unused{};
    std::uint16_t port_map = 104; // Past the end: ring 3 may use no port.
};

struct [[gnu::packed]] TableRegister {
    std::uint16_t limit;
    const void* base;
};

using Descriptor = std::array<std::uint64_t, 2>;

void out(std::uint16_t port, std::uint8_t value) {
    asm volatile("outb %0, %1" : : "a"(value), "Nd"(port));
}

void print(std::string_view text) {
    for (const char character : text) {
        out(output_port, static_cast<std::uint8_t>(character));
    }
}

/// Ends the output with a line such as "[exit 003]".
[[noreturn]] void finish(std::string_view how, std::uint64_t number) {
    print(how);
    for (std::uint64_t place = 100; place != 0; place /= 10) {
        out(output_port, static_cast<std::uint8_t>('0' + (number / place % 10)));
    }
    print("]\n");
    for (;;) {
        out(exit_port, 0);
    }
}

/// The stub lies below 4 GiB, so a gate's upper half is zero.
Descriptor gate(const void* handler, std::uint64_t ring) {
    const auto address = std::bit_cast<std::uint64_t>(handler);
    return {(address & 0xffffU) | (0x08U << 16U) | ((0x8eU | (ring << 5U)) << 40U) | (address >> 16U << 48U),
            0};
}

void start_timer() {
    constexpr std::array<std::array<std::uint8_t, 2>, 8> writes{{
        {0x20, 0x11},
        {0x21, 0x20},
        {0x21, 0x04},
        {0x21, 0x03}, // Vector 0x20, acknowledged automatically.
        {0x21, 0xfe}, // The timer alone,
        {0x43, 0x34},
        {0x40, 0xa9},
        {0x40, 0x04}, // at 1000 Hz.
    }};
    for (const auto& [port, value] : writes) {
        out(port, value);
    }
}

std::uint64_t load(const char* file) {
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file);
    const auto* segments = reinterpret_cast<const Elf64_Phdr*>(file + header.e_phoff);
    for (const Elf64_Phdr* segment = segments; segment != segments + header.e_phnum; ++segment) {
        auto* memory = std::bit_cast<volatile char*>(segment->p_vaddr);
        for (std::uint64_t i = 0; segment->p_type == PT_LOAD && i < segment->p_memsz; ++i) {
            memory[i] = i < segment->p_filesz ? file[segment->p_offset + i] : '\0';
        }
    }
    return header.e_entry;
}

/// argc, argv and the name, with the stack pointer at 8 modulo 16 as on r2.
std::uint64_t push_arguments() {
    constexpr std::uint64_t address = 0x8effd8;
    struct Frame {
        std::uint64_t argc = 1;
        std::array<std::uint64_t, 2> argv{address + 24, 0};
        std::array<char, 8> name{"test"};
    };
    *std::bit_cast<Frame*>(address) = Frame();
    return address;
}

} // namespace

// Shared with entry.S.
extern "C" {

extern char stack_top;
extern Descriptor task_state_descriptor;
extern const char call_entry;
extern const char timer_entry;
extern const std::array<std::array<char, 16>, 32> fault_entries;
[[noreturn]] void enter_ring3(std::uint64_t entry, std::uint64_t stack);

volatile std::uint64_t milliseconds = 0;

[[noreturn]] void handle_fault(unsigned vector) {
    finish("[fault ", vector);
}

std::uint64_t handle_call(std::uint64_t first, std::uint64_t second, std::uint64_t number) {
    switch (number) {
    case 0x00: finish("[exit ", second % 256);
    case 0x04: return milliseconds;
    case 0x10: print({std::bit_cast<const char*>(first), second}); return 0;
    case 0x0a: // There is no heap to allocate from.
        return 0;
    default: return 0xff;
    }
}

[[noreturn]] void stub_main(const MultibootInfo* info) {
    static constinit TaskState task_state;
    task_state.ring0_stack = std::bit_cast<std::uint64_t>(&stack_top);
    const auto base = std::bit_cast<std::uint64_t>(&task_state);
    task_state_descriptor[0] = (sizeof task_state - 1) | (base << 16U) | (std::uint64_t{0x89} << 40U);
    asm volatile("ltr %w0" : : "r"(0x28) : "memory");

    static constinit std::array<Descriptor, 0x80> gates{};
    for (std::size_t vector = 0; vector < fault_entries.size(); ++vector) {
        gates[vector] = gate(&fault_entries[vector], 0);
    }
    gates[0x20] = gate(&timer_entry, 0);
    gates[0x7f] = gate(&call_entry, 3);
    const TableRegister table{.limit = sizeof gates - 1, .base = gates.data()};
    asm volatile("lidt %0" : : "m"(table) : "memory");

    const std::uint64_t module = *std::bit_cast<const std::uint32_t*>(std::uint64_t{info->modules});
    const std::uint64_t entry = load(std::bit_cast<const char*>(module));
    start_timer();
    enter_ring3(entry, push_arguments());
}

} // extern "C"
