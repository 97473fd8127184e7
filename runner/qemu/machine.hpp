#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input_script.hpp"
#include "options.hpp"
#include "qemu/process.hpp"
#include "qemu/text_screen.hpp"

namespace r2run::qemu {

class Qmp;

/// What is plugged into the machine. QEMU inherits the descriptors.
struct Peripherals {
    Fd boot_cd;
    std::optional<MemoryFile> data_cd;
    MemoryFile floppy;
    MemoryFile output; ///< Behind the harness's ports.
    MemoryFile events;
    std::pair<Fd, Fd> input = socket_pair(SOCK_STREAM); ///< Our end, and that of the harness's input port.
    Fd cable;
    Fd serial;
};

/// Some registers of a CPU in long mode.
struct CpuState {
    std::uint64_t rip, rsp, rbp;
    std::uint64_t ring;
    std::uint64_t fault_address; ///< CR2; 0 until the first page fault.
    std::uint64_t task_state;
    std::uint64_t interrupt_table;
};

/// A running QEMU. It knows the PC's hardware, and nothing of the kernel.
///
/// Any member throws Process::Ended once the user has closed QEMU's window or quit it from gdb.
class Machine {
public:
    enum class Change : std::uint8_t { none, paused, powered_off, reset };

    Machine(const Options& options, const Peripherals& peripherals);
    Machine(const Machine&) = delete;
    Machine(Machine&&) = delete;
    Machine& operator=(const Machine&) = delete;
    Machine& operator=(Machine&&) = delete;
    ~Machine();

    /// Returns at the first change, or at the deadline.
    [[nodiscard]] Change wait(Clock::time_point deadline);

    void pause();
    void resume();

    /// COM1 leads nowhere until this is called.
    void connect_serial(const Fd& line);

    /// Whether the guest has taken every byte from the PS/2 controller, whose queue overflows silently.
    [[nodiscard]] bool takes_input();

    /// Each returns false, having done nothing, if it needs a running machine and the guest has just paused
    /// it.
    bool play(const KeyEvent& key);
    bool play(const MouseEvent& mouse);
    bool play(const ScreenshotEvent& screenshot);

    [[nodiscard]] TextScreen text_screen();

    [[nodiscard]] CpuState cpu();
    [[nodiscard]] Bytes read_physical(std::uint64_t address, std::size_t size);

    /// Translates with the current page tables.
    [[nodiscard]] std::uint64_t physical_address(std::uint64_t address);

private:
    MemoryFile scratch_; // Where QEMU puts what it can only write to a file.
    std::unique_ptr<Qmp> qmp_;
};

} // namespace r2run::qemu
