#pragma once

#include <cstddef>
#include <span>

#include "path.hpp"

/// Safe ways to use the file calls of ABI level 1, which can only read a whole file or write one sector.
namespace r2::fs::detail::level_1 {

using Sector = std::span<const std::byte, abi::sector_size>;

/// The bytes that the kernel may write when it reads a file of `size` bytes: whole sectors, and at least
/// one, since another program could store one over an empty file.
constexpr std::size_t room_to_read(std::uint64_t size) noexcept {
    return size == 0 ? abi::sector_size : (size + abi::sector_size - 1) / abi::sector_size * abi::sector_size;
}

/// Reads the file that was just looked up. `buffer` has `room_to_read`, and changes only within `size`.
Result<> load(const Path& path, std::uint64_t size, std::span<std::byte> buffer);

/// Creates or replaces a file, and reads it back. A failure leaves the old file.
Result<> store(const Path& path, Sector contents);

/// The name is free.
Result<> create_directory(const Path& path);

/// The directory lists as empty.
Result<> remove_directory(const Path& path);

} // namespace r2::fs::detail::level_1
