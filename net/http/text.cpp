#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace r2::http::detail {

bool move_line(std::string_view& input, std::string& text) {
    const std::size_t end = input.find('\n');
    const std::size_t size = end == std::string_view::npos ? input.size() : end + 1;
    text += input.substr(0, size);
    input.remove_prefix(size);
    return end != std::string_view::npos;
}

bool is_made_of(std::string_view text, std::string_view others) {
    return std::ranges::all_of(text, [others](char c) { return is_alphanumeric(c) || others.contains(c); });
}

bool is_token(std::string_view text) {
    return !text.empty() && is_made_of(text, "!#$%&'*+-.^_`|~");
}

bool is_field_value(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return !is_control(c) || c == '\t'; });
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

bool list_contains(std::string_view list, std::string_view item) {
    while (!list.empty()) {
        if (equal_ignoring_case(trim(take_until(list, ',')), item)) {
            return true;
        }
    }
    return false;
}

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::optional<std::uint64_t> parse_number(std::string_view digits, int base) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    if (error != std::errc{} || end != digits.end()) {
        return std::nullopt;
    }
    return number;
}

std::string format_number(std::uint64_t number, int base) {
    std::array<char, std::numeric_limits<std::uint64_t>::digits> digits{};
    return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number, base).ptr};
}

void append(std::string& text, std::initializer_list<std::string_view> pieces) {
    for (const std::string_view piece : pieces) {
        text += piece;
    }
}

} // namespace r2::http::detail
