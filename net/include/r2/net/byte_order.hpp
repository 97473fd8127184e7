#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>

namespace r2::net {

static_assert(std::endian::native == std::endian::little);

/// Reads a number in network byte order. The caller has checked that its bytes are there.
template <std::unsigned_integral T>
[[nodiscard]] inline T load_big_endian(const std::byte* from) noexcept {
    T value;
    std::memcpy(&value, from, sizeof value);
    return std::byteswap(value);
}

/// Writes a number in network byte order: `store_big_endian<std::uint16_t>(at, port)`.
template <std::unsigned_integral T>
inline void store_big_endian(std::byte* to, std::type_identity_t<T> value) noexcept {
    value = std::byteswap(value);
    std::memcpy(to, &value, sizeof value);
}

} // namespace r2::net
