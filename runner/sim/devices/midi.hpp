#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>

namespace r2run::sim {

/// How much of a MIDI file the kernel has room for.
inline constexpr std::size_t midi_buffer_size = 4096;

/// How long the kernel plays a Standard MIDI File, or nothing if it refuses the file.
/// It gives every note the same length, whatever the file says, and stops after 256 of them.
[[nodiscard]] std::optional<std::chrono::milliseconds> midi_duration(std::span<const std::byte> file,
                                                                     bool any_format);

} // namespace r2run::sim
