#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "elf_image.hpp"
#include "qemu/machine.hpp"

namespace r2run::qemu {

/// Where the CPU left a program, as it recorded on entering the kernel.
struct Site {
    std::uint64_t rip = 0;
    std::uint64_t rsp = 0;
    std::uint64_t rbp = 0; ///< Known only for a program that is running.
};

struct Crash {
    Fault fault;
    std::optional<Site> site;
};

/// Finds out whether and where the program has crashed. Besides the screen it reads only what the x86
/// architecture defines, and the program's own saved registers, so it depends on no particular build of the
/// kernel.
class Inspector {
public:
    Inspector(Machine& machine, const ElfImage& image) : machine_(machine), image_(image) {}

    /// Learns the program's kernel stack and memory. The machine must be paused by the harness.
    void attach();

    [[nodiscard]] std::optional<Crash> crash(const TextScreen& screen);

    /// The code of an exit call that the program has made past the runtime, which then reports nothing.
    [[nodiscard]] std::optional<int> bare_exit_code(const TextScreen& screen);

    /// Where the program is, or was last interrupted. The machine must be paused.
    [[nodiscard]] std::optional<Site> site();

    [[nodiscard]] std::string backtrace(const Site& site);

private:
    enum class Stop : std::uint8_t { none, trap, exit };

    /// Recognises a program that has stopped for good without a word on the screen.
    Stop stop_at(const Site& site);
    std::optional<std::uint64_t> find_saved(std::uint64_t value);
    std::uint64_t word_at(std::uint64_t address);
    std::optional<Site> frame_below(std::uint64_t stack_top);
    std::optional<Site> double_fault_frame(const CpuState& cpu);

    Machine& machine_;
    const ElfImage& image_;
    std::uint64_t kernel_stack_ = 0;
    std::uint64_t physical_frame_ = 0;
    // Where the kernel keeps the number and the second argument of the program's last call.
    std::optional<std::uint64_t> saved_number_;
    std::optional<std::uint64_t> saved_argument_;
};

} // namespace r2run::qemu
