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

    /// Set by `r2run --kernel` in its copy of the file: the ports below exist.
    std::uint8_t use_ports;
};

/// QEMU devices that r2run adds to the machine.
enum class HarnessPort : std::uint16_t {
    output = 0xe9, ///< Takes console bytes.
    event = 0xea,  ///< Takes a HarnessEvent and its value, one byte each.
    pause = 0x505, ///< A 1 stops the machine until r2run has acted on the event.
};

enum class HarnessEvent : std::uint8_t { started, keep_picture, exited };

} // namespace r2::detail
