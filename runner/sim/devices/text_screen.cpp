#include "sim/devices/text_screen.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "sim/devices/font.hpp"

namespace r2run::sim {

void TextScreen::print(std::string_view text) {
    for (const char character : text) {
        if (escape_) {
            continue_escape(*escape_, character);
        } else if (character == '\x1b' && interprets_escapes_) {
            escape_.emplace();
        } else {
            put(character);
        }
    }
}

void TextScreen::clear() {
    cells_.fill(blank_);
    column_ = 0;
    row_ = 0;
}

void TextScreen::put(char character) {
    if (character == '\n') {
        new_line();
    } else if (character == '\b' || character == '\r') {
        if (column_ > 0) {
            cells_.at((row_ * columns) + --column_) = blank_;
        }
    } else {
        if (column_ == columns) {
            new_line();
        }
        Cell& cell = cells_.at((row_ * columns) + column_++);
        cell.glyph = static_cast<std::uint8_t>(character);
        cell.colours = bright_ ? blank_.colours | 0x08 : blank_.colours;
    }
}

void TextScreen::new_line() {
    column_ = 0;
    if (row_ + 1 < rows) {
        ++row_;
    } else {
        std::fill(std::shift_left(cells_.begin(), cells_.end(), columns), cells_.end(), blank_);
    }
}

void TextScreen::continue_escape(std::string& sequence, char character) {
    constexpr std::size_t longest = 64;
    const bool ends = sequence.empty() ? character != '[' : character >= '@' || sequence.size() == longest;
    if (!ends) {
        sequence += character;
        return;
    }
    if (character == 'm' && !sequence.empty()) {
        sequence.front() = '0'; // In place of the bracket, so that no number at all means 0.
        for (const auto digits : std::views::split(std::string_view(sequence), ';')) {
            int code = 0;
            std::from_chars(digits.begin(), digits.end(), code);
            select_colour(code);
        }
    }
    escape_.reset();
}

void TextScreen::select_colour(int code) {
    constexpr std::array vga_colour_of{0, 4, 2, 6, 1, 5, 3, 7};
    int foreground = blank_.colours & 0x0f;
    int background = blank_.colours >> 4;
    if (code == 0 || code == 1 || code == 22) {
        bright_ = code == 1;
    }
    if (code == 0 || code == 39) {
        foreground = Cell{}.colours;
    }
    if (code == 0 || code == 49) {
        background = 0;
    }
    if (code >= 0 && code % 10 < 8) {
        const int colour = vga_colour_of.at(static_cast<std::size_t>(code % 10));
        switch (code / 10) {
        case 3: foreground = colour; break;
        case 4: background = colour; break;
        case 9: foreground = colour + 8; break;
        case 10: background = colour + 8; break;
        default: break;
        }
    }
    blank_.colours = static_cast<std::uint8_t>((background << 4) | foreground);
}

Picture TextScreen::picture() const {
    constexpr std::size_t cell_width = 9;
    Picture picture(columns * cell_width, rows * glyph_height);
    for (std::size_t y = 0; y < picture.height; ++y) {
        for (std::size_t x = 0; x < picture.width; ++x) {
            const auto [glyph, colours] = cell(x / cell_width, y / glyph_height);
            const unsigned bits = font()[(glyph * glyph_height) + (y % glyph_height)];
            // The ninth column is blank, except that it continues the line-drawing glyphs.
            const unsigned nine_bits = (bits << 1) | (glyph >= 0xb0 && glyph <= 0xdf ? bits & 1 : 0);
            const bool lit = ((nine_bits << (x % cell_width)) & 0x100) != 0;
            picture.row(y)[x] = default_palette().at(lit ? colours & 0x0fU : colours >> 4U);
        }
    }
    return picture;
}

} // namespace r2run::sim
