#pragma once

#include <array>
#include <cstdint>

namespace r2::video {

/// A colour, stored as the framebuffer wants it.
class Rgb {
public:
    /// Black.
    constexpr Rgb() = default;

    /// From 0xRRGGBB.
    constexpr explicit Rgb(std::uint32_t packed) noexcept : packed_(packed & 0xffffffU) {}

    constexpr Rgb(std::uint8_t red, std::uint8_t green, std::uint8_t blue) noexcept
        : packed_(std::uint32_t{red} << 16U | std::uint32_t{green} << 8U | blue) {}

    [[nodiscard]] constexpr std::uint8_t red() const noexcept {
        return static_cast<std::uint8_t>(packed_ >> 16U);
    }
    [[nodiscard]] constexpr std::uint8_t green() const noexcept {
        return static_cast<std::uint8_t>(packed_ >> 8U);
    }
    [[nodiscard]] constexpr std::uint8_t blue() const noexcept { return static_cast<std::uint8_t>(packed_); }
    [[nodiscard]] constexpr std::uint32_t packed() const noexcept { return packed_; }

    bool operator==(const Rgb&) const = default;

private:
    std::uint32_t packed_ = 0;
};

/// A position in a `Palette`.
using ColorIndex = std::uint8_t;

using Palette = std::array<Rgb, 256>;

/// The 16 named colours, then a 6x6x6 cube, then 24 greys. A display starts with it.
[[nodiscard]] const Palette& default_palette() noexcept;

/// The entry of the default palette's cube that is closest to `color`.
[[nodiscard]] constexpr ColorIndex nearest_index(Rgb color) noexcept {
    const auto level = [](unsigned value) { return (value + 25) / 51; };
    return static_cast<ColorIndex>(16 + 36 * level(color.red()) + 6 * level(color.green()) +
                                   level(color.blue()));
}

/// The first 16 entries of the default palette.
namespace color {
inline constexpr ColorIndex black = 0;
inline constexpr ColorIndex blue = 1;
inline constexpr ColorIndex green = 2;
inline constexpr ColorIndex cyan = 3;
inline constexpr ColorIndex red = 4;
inline constexpr ColorIndex magenta = 5;
inline constexpr ColorIndex brown = 6;
inline constexpr ColorIndex light_gray = 7;
inline constexpr ColorIndex dark_gray = 8;
inline constexpr ColorIndex light_blue = 9;
inline constexpr ColorIndex light_green = 10;
inline constexpr ColorIndex light_cyan = 11;
inline constexpr ColorIndex light_red = 12;
inline constexpr ColorIndex light_magenta = 13;
inline constexpr ColorIndex yellow = 14;
inline constexpr ColorIndex white = 15;
} // namespace color

} // namespace r2::video
