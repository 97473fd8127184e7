#include "../core/try.hpp"

#include <r2/abi.hpp>
#include <r2/video/font.hpp>

#include <array>

namespace r2::video {

Result<Font> Font::kernel() {
    constexpr std::size_t tallest = 64;
    // On the stack, since level 1 refuses memory that the heap has borrowed.
    std::array<std::uint8_t, glyph_count * tallest> rows{};
    const auto height = R2_TRY(abi::kernel_font(rows));
    return from_bitmap(rows, height);
}

} // namespace r2::video
