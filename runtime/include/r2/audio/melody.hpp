#pragma once

#include <r2/result.hpp>

#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace r2::audio {

enum class Error {
    inaudible = 1,
    not_midi,
    midi_damaged,
    midi_too_long,
    stream_lost,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

inline constexpr int lowest_hertz = 20;
inline constexpr int highest_hertz = 20'000;

/// A tone, or a rest if `hertz` is 0.
struct Note {
    int hertz = 0;
    std::chrono::milliseconds length{};

    bool operator==(const Note&) const = default;
};

using Melody = std::vector<Note>;

/// The frequency of a MIDI key, where 69 is A at 440 Hz; 0 if it is inaudible.
[[nodiscard]] int pitch(int midi_key) noexcept;

/// Reduces a Standard MIDI File of any format, up to a day long, to one voice: the highest note that sounds.
/// Percussion is left out.
[[nodiscard]] Result<Melody> parse_midi(std::span<const std::byte> file);

/// Reads a file on any mount, and parses it.
[[nodiscard]] Result<Melody> load_midi(std::string_view path);

} // namespace r2::audio

template <>
struct std::is_error_code_enum<r2::audio::Error> : std::true_type {};
