#include "sim/devices/picture.hpp"

#include <png.h>

#include <algorithm>

#include "posix.hpp"
#include "text.hpp"

namespace r2run::sim {

const Palette& default_palette() {
    static constexpr Palette palette = [] {
        Palette colours{0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa, 0xaa5500, 0xaaaaaa,
                        0x555555, 0x5555ff, 0x55ff55, 0x55ffff, 0xff5555, 0xff55ff, 0xffff55, 0xffffff};
        std::size_t next = 16;
        for (std::uint32_t i = 0; i < 216; ++i) {
            colours.at(next++) = rgb(i / 36 * 51, i / 6 % 6 * 51, i % 6 * 51);
        }
        for (std::uint32_t grey = 8; next < colours.size(); grey += 10) {
            colours.at(next++) = rgb(grey, grey, grey);
        }
        return colours;
    }();
    return palette;
}

Palette palette_from(std::span<const std::byte> triples) {
    const auto level = [&](std::size_t i) { return std::to_integer<std::uint32_t>(triples[i]); };
    Palette palette{};
    for (std::size_t i = 0; i < palette.size(); ++i) {
        palette.at(i) = rgb(level(3 * i), level((3 * i) + 1), level((3 * i) + 2));
    }
    return palette;
}

Picture::Picture(std::size_t columns, std::size_t rows, std::span<const std::byte> indices,
                 const Palette& palette)
    : Picture(columns, rows) {
    std::ranges::transform(indices.first(pixels.size()), pixels.begin(),
                           [&](std::byte index) { return palette.at(std::to_integer<std::uint8_t>(index)); });
}

void Picture::to_rgb24(std::size_t columns, std::size_t rows, std::span<std::byte> triples) const {
    auto out = triples.begin();
    for (std::size_t y = 0; y < rows; ++y) {
        const auto source = std::span(pixels).subspan(y * height / rows * width, width);
        for (std::size_t x = 0; x < columns; ++x) {
            const Colour colour = source[x * width / columns];
            *out++ = static_cast<std::byte>(colour >> 16);
            *out++ = static_cast<std::byte>(colour >> 8);
            *out++ = static_cast<std::byte>(colour);
        }
    }
}

void save_png(const Picture& picture, const std::filesystem::path& path) {
    const std::size_t scale = picture.height == 200 ? 2 : 1;
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(scale * picture.width);
    image.height = static_cast<png_uint_32>(scale * picture.height);
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;

    Bytes triples(std::size_t{3} * image.width * image.height);
    picture.to_rgb24(image.width, image.height, triples);
    if (png_image_write_to_file(&image, path.c_str(), 0, triples.data(), 0, nullptr) == 0) {
        refuse("cannot write {}: {}", path.string(), std::data(image.message));
    }
}

} // namespace r2run::sim
