#include "sim/fs/short_name.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "host_folder.hpp"

namespace r2run::sim {
namespace {

template <std::size_t Size>
std::array<char, Size> padded(std::string_view text) {
    std::array<char, Size> field{};
    field.fill(' ');
    std::ranges::transform(text.substr(0, Size), field.begin(),
                           [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return field;
}

std::string without_spaces(std::span<const char> field) {
    std::string text(field.begin(), field.end());
    std::erase(text, ' ');
    return text;
}

} // namespace

ShortName ShortName::from(std::string_view name) {
    const auto dot = name.find('.');
    return {.base = padded<8>(name.substr(0, dot)),
            .extension = padded<3>(dot == std::string_view::npos ? "" : name.substr(dot + 1))};
}

ShortName ShortName::self() {
    return {.base = padded<8>("."), .extension = padded<3>("")};
}

ShortName ShortName::parent() {
    return {.base = padded<8>(".."), .extension = padded<3>("")};
}

std::string ShortName::listed_base() const {
    return without_spaces(base);
}

std::string ShortName::listed() const {
    return extension[0] == ' ' ? listed_base() : listed_base() + '.' + without_spaces(extension);
}

std::string ShortName::on_host() const {
    return host_name(std::string_view(base), std::string_view(extension));
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

} // namespace r2run::sim
