#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

/// HTTP's character classes (RFC 9110, 5.5 and 5.6). Unlike <cctype>, they do not depend on the locale.
namespace r2::http::detail {

constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_alphanumeric(char c) {
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '0' && c <= '9');
}

constexpr bool is_control(char c) {
    return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
}

/// True for a line, its end included, that holds nothing else. RFC 9112, 2.2 allows a bare LF.
constexpr bool is_blank_line(std::string_view line) {
    return line == "\r\n" || line == "\n";
}

/// Moves the front of `input`, up to and with its first LF, to the end of `text`. False if it has no LF.
bool move_line(std::string_view& input, std::string& text);

/// True if `text` holds only letters, digits and characters of `others`.
[[nodiscard]] bool is_made_of(std::string_view text, std::string_view others);

[[nodiscard]] bool is_token(std::string_view text);
[[nodiscard]] bool is_field_value(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);

/// Is `item`, in any case, in this comma-separated list?
[[nodiscard]] bool list_contains(std::string_view list, std::string_view item);

/// Without the spaces and tabs at both ends.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Returns what precedes the first `separator`, or all of `text`, and leaves `text` at what follows it.
std::string_view take_until(std::string_view& text, char separator);

/// Digits and nothing else: no sign, blank or prefix.
[[nodiscard]] std::optional<std::uint64_t> parse_number(std::string_view digits, int base = 10);
[[nodiscard]] std::string format_number(std::uint64_t number, int base = 10);

/// Appends every piece to `text`.
void append(std::string& text, std::initializer_list<std::string_view> pieces);

} // namespace r2::http::detail
