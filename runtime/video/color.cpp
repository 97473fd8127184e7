#include <r2/video/color.hpp>

#include <cstddef>

namespace r2::video {
namespace {

constexpr Palette make_default_palette() {
    Palette palette{Rgb(0x000000), Rgb(0x0000aa), Rgb(0x00aa00), Rgb(0x00aaaa), Rgb(0xaa0000), Rgb(0xaa00aa),
                    Rgb(0xaa5500), Rgb(0xaaaaaa), Rgb(0x555555), Rgb(0x5555ff), Rgb(0x55ff55), Rgb(0x55ffff),
                    Rgb(0xff5555), Rgb(0xff55ff), Rgb(0xffff55), Rgb(0xffffff)};
    std::size_t next = 16;
    for (std::uint32_t cell = 0; cell < 6 * 6 * 6; ++cell) {
        palette[next++] = Rgb(51 * (cell / 36 << 16U | cell / 6 % 6 << 8U | cell % 6));
    }
    for (std::uint32_t gray = 8; next < palette.size(); gray += 10) {
        palette[next++] = Rgb(gray * 0x010101);
    }
    return palette;
}

} // namespace

const Palette& default_palette() noexcept {
    static constexpr Palette palette = make_default_palette();
    return palette;
}

} // namespace r2::video
