#include <r2/video/font.hpp>

#include <algorithm>
#include <limits>

namespace r2::video {

Result<Font> Font::from_bitmap(std::span<const std::uint8_t> rows, int height) {
    if (height <= 0 || rows.size() / glyph_count < static_cast<std::size_t>(height)) {
        return fail(std::errc::invalid_argument);
    }
    return Font(rows.first(glyph_count * static_cast<std::size_t>(height)));
}

Size Font::measure(std::string_view text) const noexcept {
    std::int64_t columns = 0;
    std::int64_t lines = 0;
    lay_out(text, [&](std::int64_t column, std::int64_t line, auto /*glyph*/) {
        columns = std::max(columns, column + 1);
        lines = line + 1;
    });
    const auto narrow = [](std::int64_t pixels) {
        return static_cast<int>(std::min<std::int64_t>(pixels, std::numeric_limits<int>::max()));
    };
    return {narrow(columns * width), narrow(lines * height())};
}

} // namespace r2::video
