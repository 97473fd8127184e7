#include <r2/options.hpp>

#include <algorithm>
#include <array>

namespace r2 {
namespace {

using namespace std::string_view_literals;

std::string_view trim(std::string_view text) {
    // The last is a no-break space, as in text copied from a web page.
    constexpr std::array spaces{" "sv, "\t"sv, "\u00a0"sv};
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

// A comment starts at a `#` that begins a word, so that a URL keeps its fragment.
std::string_view without_comment(std::string_view text) {
    return text.substr(0, std::min(text.find(" #"), text.find("\t#")));
}

std::expected<std::string_view, const char*> parse_value(std::string_view text) {
    const std::string_view value = trim(text);
    if (!value.starts_with('"') && !value.starts_with('\'')) {
        if (value.starts_with('#') && value.size() > 1 && value[1] != ' ' && value[1] != '\t') {
            return trim(without_comment(value)); // such as the colour #ff8000
        }
        return trim(without_comment(text));
    }
    const std::size_t end = value.find(value.front(), 1);
    if (end == std::string_view::npos) {
        return std::unexpected("the quote is not closed");
    }
    if (!trim(without_comment(value.substr(end + 1))).empty()) {
        return std::unexpected("text follows the closing quote");
    }
    return value.substr(1, end - 1);
}

std::expected<std::string, const char*> parse_line(std::string_view line) {
    const std::size_t equals = without_comment(line).find('=');
    std::string_view key = trim(without_comment(line).substr(0, equals));
    key.remove_prefix(std::min(key.find_first_not_of('-'), key.size()));
    const auto is_key_character = [](char each) {
        return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') || (each >= '0' && each <= '9') ||
               "-_."sv.contains(each);
    };
    if (key.empty() || !std::ranges::all_of(key, is_key_character)) {
        return std::unexpected("expected key = value");
    }
    std::string word = std::string("--").append(key);
    if (equals == std::string_view::npos) {
        return word;
    }
    const auto value = parse_value(line.substr(equals + 1));
    if (!value) {
        return std::unexpected(value.error());
    }
    return word.append("=").append(*value);
}

} // namespace

std::expected<std::vector<std::string>, std::string> parse_options(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    // Level 1 pads a file to 512 bytes, and DOS editors end one with Ctrl+Z.
    text = text.substr(0, text.find_last_not_of("\0\x1a"sv) + 1);
    if (text.contains('\0')) {
        return std::unexpected("line 1: not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }

    std::vector<std::string> words;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = trim(text.substr(0, end));
        text.remove_prefix(end);
        text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
        if (line.empty() || line.starts_with('#') || line.starts_with(';')) {
            continue;
        }
        auto word = parse_line(line);
        if (!word) {
            constexpr std::size_t longest_excerpt = 60;
            return std::unexpected("line " + std::to_string(number) + ": " + word.error() + ": " +
                                   std::string(line.substr(0, longest_excerpt)));
        }
        words.push_back(*std::move(word));
    }
    return words;
}

} // namespace r2
