#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "path.hpp"

/// Raw entries of the floppy, for what a listing by path does not say on levels 1 and 2. The kernel shows
/// only the first 32 of a directory; beyond those the error is `Error::directory_too_large`.
namespace r2::fs::detail {

std::string name_of(const abi::FatEntry& entry);
bool is_directory(const abi::FatEntry& entry) noexcept;

/// Without `.` and `..`.
Result<std::vector<abi::FatEntry>> fat_entries(const Path& directory);

/// 0 for the root, and for an empty file.
Result<std::uint16_t> first_cluster(const Path& path);

/// Visits every entry that can be reached, with the directory that holds it.
Result<> walk_floppy(const std::function<void(const Path&, const abi::FatEntry&)>& visit);

} // namespace r2::fs::detail
