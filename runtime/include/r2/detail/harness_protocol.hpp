#pragma once

#include <cstdint>

/// What a program and r2run agree on. Both include this header.
namespace r2::detail {

/// The contents of the executable's `.r2.harness` section.
struct HarnessRecord {
    /// The console's bytes before their translation for the screen. At the next print call the simulator
    /// copies these to its output instead of the printed ones, and sets `text_size` to 0.
    const char* text;
    std::uint64_t text_size;

    /// A buffer that waits for standard input. At a sleep call the simulator fills it, sets `input_size` to
    /// the count, and clears `input`.
    char* input;
    std::uint64_t input_size;

    /// The second argument of every port write, by whose address r2run finds that register in the kernel.
    std::uint32_t port_value;

    /// Set by r2run: standard input is its own, not the keyboard.
    std::uint8_t has_input;

    /// Set by `r2run --kernel` in its copy of the file: the ports below exist.
    std::uint8_t use_ports;
};

/// QEMU devices that r2run adds to the machine.
enum class HarnessPort : std::uint16_t {
    output = 0xe9, ///< Takes console bytes.
    event = 0xea,  ///< Takes a HarnessEvent and its value, one byte each.
    input = 0x2f8, ///< A serial port. It answers `wants_input` with a count, and that many bytes.
    pause = 0x505, ///< A 1 stops the machine until r2run has acted on the event.
};

enum class HarnessEvent : std::uint8_t { started, keep_picture, exited, wants_input, takes_keys };

} // namespace r2::detail
