#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace r2run {

/// Throws the error that main() shows to the user.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Parses all of `text` as a decimal number within the given bounds, or refuses it.
template <class Number>
[[nodiscard]] Number parse_number(std::string_view text, Number least, Number most) {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool in_range = value >= least && value <= most;
    if (error != std::errc{} || end != text.end() || !in_range) {
        refuse("'{}' is not a number from {} to {}", text, least, most);
    }
    return value;
}

[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Removes and returns everything before the first of `separators`, and drops that separator.
inline std::string_view take_until(std::string_view& text, std::string_view separators) {
    const std::string_view head = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(head.size() + 1, text.size()));
    return head;
}

[[nodiscard]] inline std::string upper_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::toupper(c); });
    return result;
}

} // namespace r2run
