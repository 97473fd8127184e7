#pragma once

#include <functional>
#include <string_view>

#include "path.hpp"

/// The kernel has one working directory for the whole machine. Each program here has its own instead.
namespace r2::fs::detail {

/// Where the machine's working directory really is, which is where a program starts.
Result<Path> machine_directory();

Result<Path> working_directory();
void set_working_directory(const Path& directory) noexcept;

/// What a path means to this program. One that ends in a slash cannot mean a file.
Result<Path> resolve(std::string_view path);

/// Like `resolve`, for a file that need not exist yet.
Result<Path> resolve_file(std::string_view path);

/// Moves the machine's working directory for the length of `work`.
Result<> with_machine_directory(const Path& directory, const std::function<Result<>()>& work);

/// Calls `syscall` with a name by which even an old kernel's file calls find `path`.
///
/// Levels 1 and 2 may take a slash for part of a FAT name. There, a file in a subdirectory is reached by
/// moving the machine's working directory for the length of the call.
Result<> with_kernel_name(const Path& path, const std::function<abi::Result<void>(const char*)>& syscall);

} // namespace r2::fs::detail
