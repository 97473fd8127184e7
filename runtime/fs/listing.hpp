#pragma once

#include <optional>

#include "path.hpp"

/// What is on the disk. No kernel has `stat`, so most of it comes from listing a file's directory.
namespace r2::fs::detail {

inline constexpr std::size_t slots_in_sector = abi::sector_size / sizeof(abi::FatEntry);

/// In the kernel's order, and with the names that the kernel needs: a CD's may end in a dot.
Result<PartialListing> read_directory(const Path& directory);

/// Like `read_directory`, with the names that a user would type.
Result<PartialListing> read_directory_for_user(const Path& directory);

struct Found {
    /// Spelled as the kernel needs it.
    Path path;
    bool is_directory = false;
    std::uint64_t size = 0;
};

/// Empty only if the directory is there and surely lacks the name.
Result<std::optional<Found>> look_for(const Path& path);

/// Like `look_for`, but absence is an error.
Result<Found> look_up(const Path& path);

/// Like `look_for`, but takes what the kernel cannot show to be absent.
Result<bool> is_visible(const Path& path);

/// Whether `path` is a file with that size. Two bytes are read, so it needs level 2.
bool has_size(const Path& path, std::uint64_t size) noexcept;

/// Whether `path` is a file. One byte is read, so it needs level 2.
bool is_readable(const Path& path) noexcept;

} // namespace r2::fs::detail
