#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "wire/bytes.hpp"

namespace r2::net::wire {

/// A running Internet checksum (RFC 1071). Sums of parts add up, in any order.
class Sum {
public:
    constexpr Sum() noexcept = default;

    /// The sum of a field of 16 or 32 bits with this value.
    constexpr explicit Sum(std::uint64_t value) noexcept : total_(value) {}

    /// From words that were read without swapping their bytes. Modulo 65535, times 256 makes up for that.
    static constexpr Sum of_little_endian(std::uint64_t total) noexcept { return Sum{total << 8U}; }

    constexpr Sum operator+(Sum other) const noexcept { return Sum{total_ + other.total_}; }

    /// What these bytes add when they start `offset` bytes into the packet.
    [[nodiscard]] constexpr Sum at_offset(std::size_t offset) const noexcept {
        return offset % 2 == 0 ? *this : Sum{std::byteswap(folded())};
    }

    /// The value for a checksum field that was summed as zero.
    [[nodiscard]] constexpr std::uint16_t checksum() const noexcept {
        return static_cast<std::uint16_t>(~folded());
    }

    /// Whether bytes that include their checksum field are intact.
    [[nodiscard]] constexpr bool is_valid() const noexcept { return total_ % 0xffff == 0 && total_ != 0; }

private:
    // Adding a number to its own rotation leaves the sum of its halves, carry included, in the upper half.
    [[nodiscard]] constexpr std::uint16_t folded() const noexcept {
        const auto half = static_cast<std::uint32_t>((total_ + std::rotl(total_, 32)) >> 32U);
        return static_cast<std::uint16_t>((half + std::rotl(half, 16)) >> 16U);
    }

    std::uint64_t total_ = 0;
};

/// Sums at most 64 KiB.
[[nodiscard]] Sum sum(Bytes data) noexcept;

/// Copies at most 64 KiB and sums it in the same pass.
[[nodiscard]] Sum copy_and_sum(std::byte* to, Bytes data) noexcept;

/// Sums an IPv4 or TCP header: 20 bytes, and options in multiples of four.
[[nodiscard]] inline Sum sum_header(Bytes header) noexcept {
    std::array<std::uint32_t, 5> words;
    std::memcpy(words.data(), header.data(), sizeof words);
    const Sum fixed =
        Sum::of_little_endian(std::uint64_t{words[0]} + words[1] + words[2] + words[3] + words[4]);
    return header.size() == 20 ? fixed : fixed + sum(header.subspan(20));
}

} // namespace r2::net::wire
