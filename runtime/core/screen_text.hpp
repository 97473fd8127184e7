#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace r2::detail {

/// Turns UTF-8 meant for a terminal into what the kernel's screen needs to look the same.
///
/// The kernel shows code page 437, stops at a NUL, draws a tab as a glyph, and takes CR for a backspace.
/// Text may be cut anywhere between calls.
class ScreenText {
public:
    static constexpr unsigned columns = 80;
    static constexpr unsigned tab_width = 8;

    /// The most that `size` bytes can become: tabs, which a CR then erases together with an earlier line.
    static constexpr std::size_t room_for(std::size_t size) { return 2 * tab_width * size + columns + 1; }

    /// Writes at `out`, and gives the end. Escape sequences are dropped unless `keep_escapes` is set.
    char* translate(std::string_view text, char* out, bool keep_escapes) noexcept {
        for (const char each : text) {
            const auto byte = static_cast<unsigned char>(each);
            if (awaited_ != 0 && (byte & 0xc0) != 0x80) {
                awaited_ = 0;
                out = put_cell(out, unknown);
            }
            if (is_part_of_escape(byte)) {
                *out = each;
                out += keep_escapes ? 1 : 0;
            } else if (byte < 0x80) {
                out = put_ascii(out, each);
            } else if (const char glyph = decode(byte); glyph != 0) {
                out = put_cell(out, glyph);
            }
        }
        return out;
    }

private:
    enum class Escape : std::uint8_t { none, started, in_parameters };

    static constexpr unsigned char escape = 0x1b;
    static constexpr char unknown = '\xfe'; // a small square

    static constexpr char32_t first_dash = U'\u2010';
    static constexpr std::string_view dashes_and_quotes = R"(------|_''''"""")";

    static constexpr std::u16string_view upper_half = u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
                                                      u"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
                                                      u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
                                                      u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

    // ECMA-48 5.4: ESC [, then parameters, then one final byte from 0x40.
    bool is_part_of_escape(unsigned char byte) noexcept {
        const Escape before = in_escape_;
        in_escape_ = byte == escape ? Escape::started : Escape::none;
        if (before == Escape::none || byte < ' ' || byte >= 0x80) {
            return byte == escape;
        }
        if (before == Escape::started ? byte == '[' : byte < '@') {
            in_escape_ = Escape::in_parameters;
        }
        return true;
    }

    // Gives 0 in the middle of a character.
    char decode(unsigned char byte) noexcept {
        if (awaited_ == 0) {
            if (byte < 0xc2) {
                return unknown;
            }
            awaited_ = byte < 0xe0 ? 1 : 2 + static_cast<unsigned>(byte >= 0xf0);
            code_point_ = byte & (0x3fU >> awaited_);
            return 0;
        }
        code_point_ = code_point_ << 6 | (byte & 0x3fU);
        if (--awaited_ != 0) {
            return 0;
        }
        if (code_point_ - first_dash < dashes_and_quotes.size()) {
            return dashes_and_quotes[code_point_ - first_dash];
        }
        for (std::size_t index = 0; index < upper_half.size(); ++index) {
            if (upper_half[index] == code_point_) {
                return static_cast<char>(0x80 + index);
            }
        }
        return unknown;
    }

    char* put_ascii(char* out, char character) noexcept {
        if (character >= ' ') {
            return put_cell(out, character);
        }
        if (character == '\n') {
            *out++ = character;
            column_ = 0;
            returned_ = false;
        } else if (character == '\r') {
            returned_ = true;
        } else if (character == '\t') {
            out = put_cell(out, ' ');
            while (column_ % tab_width != 0) {
                out = put_cell(out, ' ');
            }
        } else if (character == '\b' && column_ != 0) {
            *out++ = character;
            --column_;
        }
        return out;
    }

    // The cursor cannot move without erasing, so a CR acts only once something is written over its line.
    char* put_cell(char* out, char glyph) noexcept {
        for (; returned_ && column_ != 0; --column_) {
            *out++ = '\b';
        }
        returned_ = false;
        column_ = column_ == columns ? 1 : column_ + 1;
        *out++ = glyph;
        return out;
    }

    unsigned column_ = 0;
    unsigned awaited_ = 0; // continuation bytes
    char32_t code_point_ = 0;
    Escape in_escape_ = Escape::none;
    bool returned_ = false;
};

} // namespace r2::detail
