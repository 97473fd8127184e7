#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <r2/net/address.hpp>
#include <r2/net/byte_order.hpp>

namespace r2::net::wire {

using Bytes = std::span<const std::byte>;

inline std::uint8_t load8(const std::byte* from) noexcept {
    return std::to_integer<std::uint8_t>(*from);
}

inline std::uint16_t load16(const std::byte* from) noexcept {
    return load_big_endian<std::uint16_t>(from);
}

inline std::uint32_t load32(const std::byte* from) noexcept {
    return load_big_endian<std::uint32_t>(from);
}

inline void store8(std::byte* to, std::size_t value) noexcept {
    *to = static_cast<std::byte>(value);
}

inline void store16(std::byte* to, std::size_t value) noexcept {
    store_big_endian<std::uint16_t>(to, static_cast<std::uint16_t>(value));
}

inline void store32(std::byte* to, std::uint32_t value) noexcept {
    store_big_endian<std::uint32_t>(to, value);
}

} // namespace r2::net::wire
