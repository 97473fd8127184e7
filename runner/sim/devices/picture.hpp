#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace r2run::sim {

/// 0x00RRGGBB.
using Colour = std::uint32_t;
using Palette = std::array<Colour, 256>;

[[nodiscard]] constexpr Colour rgb(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
    return (red << 16) | (green << 8) | blue;
}

/// The sixteen colours of the text screen, followed by a colour cube and greys.
[[nodiscard]] const Palette& default_palette();

/// From 256 triples of red, green and blue.
[[nodiscard]] Palette palette_from(std::span<const std::byte> triples);

struct Picture {
    Picture(std::size_t columns, std::size_t rows) : width(columns), height(rows), pixels(columns * rows) {}
    Picture(std::size_t columns, std::size_t rows, std::span<const std::byte> indices,
            const Palette& palette);

    [[nodiscard]] std::span<Colour> row(std::size_t y) { return std::span(pixels).subspan(y * width, width); }

    /// Stretches to the given size by nearest neighbour, as triples of red, green and blue.
    void to_rgb24(std::size_t columns, std::size_t rows, std::span<std::byte> triples) const;

    std::size_t width;
    std::size_t height;
    std::vector<Colour> pixels;
};

/// Writes a PNG. A picture of 200 lines is doubled, as a VGA monitor shows it.
void save_png(const Picture& picture, const std::filesystem::path& path);

} // namespace r2run::sim
