#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace r2run::sim {

inline constexpr std::size_t glyph_height = 16;

/// 256 glyphs in the order of code page 437: one byte a row, with the leftmost pixel in bit 7.
[[nodiscard]] std::span<const std::uint8_t, 256 * glyph_height> font();

} // namespace r2run::sim
