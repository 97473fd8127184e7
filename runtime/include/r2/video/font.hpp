#pragma once

#include <r2/result.hpp>
#include <r2/video/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace r2::video {

/// A bitmap font for ASCII, 8 pixels wide. Any other UTF-8 character is drawn as one question mark.
class Font {
public:
    static constexpr int width = 8;
    static constexpr std::size_t glyph_count = 128;

    /// The console's font.
    [[nodiscard]] static Result<Font> kernel();

    /// From at least 128 glyphs of `height` bytes: one for each row, with the left pixel in bit 7.
    [[nodiscard]] static Result<Font> from_bitmap(std::span<const std::uint8_t> rows, int height);

    [[nodiscard]] int height() const noexcept { return static_cast<int>(rows_.size() / glyph_count); }

    /// The area that `text` takes.
    [[nodiscard]] Size measure(std::string_view text) const noexcept;

    /// Calls `place(column, line, glyph_rows)` for each glyph of `text`, following newlines and tabs.
    template <typename Place>
    void lay_out(std::string_view text, Place place) const {
        const std::size_t glyph_size = rows_.size() / glyph_count;
        std::int64_t column = 0;
        std::int64_t line = 0;
        bool in_sequence = false;
        for (const char character : text) {
            const auto byte = static_cast<std::uint8_t>(character);
            const bool continues = in_sequence && (byte & 0xc0U) == 0x80U;
            in_sequence = continues || byte >= 0xc0U;
            if (character == '\n') {
                column = 0;
                ++line;
            } else if (character == '\t') {
                column += tab_stop - column % tab_stop;
            } else if (character != '\r' && !continues) {
                const std::size_t glyph = byte >= ' ' && byte <= '~' ? byte : '?';
                place(column++, line, std::span(rows_).subspan(glyph * glyph_size, glyph_size));
            }
        }
    }

private:
    static constexpr int tab_stop = 8;

    explicit Font(std::span<const std::uint8_t> rows) : rows_(rows.begin(), rows.end()) {}

    std::vector<std::uint8_t> rows_;
};

} // namespace r2::video
