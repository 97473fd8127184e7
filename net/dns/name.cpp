#include "dns/name.hpp"

#include <algorithm>

#include <r2/net/byte_order.hpp>

namespace r2::net::dns {
namespace {

constexpr std::size_t max_label_size = 63;
constexpr std::size_t pointer_tag = 0xc0;
constexpr unsigned pointer_mask = 0x3fff;

// Enough for a pointer before each label of the longest name, so only a loop or padding is refused.
constexpr std::size_t max_pointers = (Name::max_size + 1) / 2;

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_host_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' || c == '_';
}

constexpr std::byte to_lower(std::byte c) {
    return c >= std::byte{'A'} && c <= std::byte{'Z'} ? c | std::byte{'a' - 'A'} : c;
}

} // namespace

Result<Name> Name::parse(std::string_view text) noexcept {
    if (text.ends_with('.')) {
        text.remove_suffix(1);
    }
    Name name;
    while (true) {
        const std::string_view label(text.begin(), std::ranges::find(text, '.'));
        if (!std::ranges::all_of(label, is_host_character) || !name.append(std::as_bytes(std::span(label)))) {
            return fail(Error::invalid_name);
        }
        if (label.size() < text.size()) {
            text.remove_prefix(label.size() + 1);
        } else if (std::ranges::all_of(label, is_digit)) {
            // No top-level domain is a number (RFC 1123, section 2.1), so this is a mistyped address.
            return fail(Error::invalid_address);
        } else {
            return name;
        }
    }
}

std::optional<Name> Name::read(std::span<const std::byte> message, std::size_t& offset) noexcept {
    Name name;
    std::size_t pointers = 0;
    for (std::size_t at = offset; at < message.size();) {
        const auto length = std::to_integer<std::size_t>(message[at]);
        const bool is_pointer = length >= pointer_tag;
        const std::size_t end = at + (is_pointer ? 2 : 1 + length);
        if (end > message.size()) {
            break;
        }
        if (pointers == 0) {
            offset = end;
        }
        if (length == 0) {
            return name;
        }
        if (is_pointer ? ++pointers > max_pointers : !name.append(message.subspan(at + 1, length))) {
            break;
        }
        at = is_pointer ? load_big_endian<std::uint16_t>(&message[at]) & pointer_mask : end;
    }
    return std::nullopt;
}

bool Name::is_localhost() const noexcept {
    constexpr std::string_view label = "\x09localhost";
    return std::ranges::equal(std::span(bytes_).first(size_).subspan(last_label_),
                              std::as_bytes(std::span(label)));
}

bool Name::append(std::span<const std::byte> label) noexcept {
    const std::size_t new_size = size_ + 1 + label.size();
    if (label.empty() || label.size() > max_label_size || new_size >= max_size) {
        return false;
    }
    const auto room = std::span(bytes_).subspan(size_);
    room.front() = static_cast<std::byte>(label.size());
    std::ranges::transform(label, room.begin() + 1, to_lower);
    last_label_ = size_;
    size_ = static_cast<std::uint8_t>(new_size);
    return true;
}

} // namespace r2::net::dns
