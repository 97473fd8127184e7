#pragma once

#include <r2/result.hpp>
#include <string>
#include <string_view>

namespace r2::process::detail {

struct Executable {
    /// The name that makes the kernel's loader open this very file.
    std::string loader_name;
    std::uint64_t size = 0;
};

/// Finds a program as `start` documents it, and checks what the loader does not: it panics on a file that is
/// no ELF, and writes a segment that does not fit into another program's memory.
[[nodiscard]] Result<Executable> find_executable(std::string_view program);

[[nodiscard]] inline std::string_view file_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

} // namespace r2::process::detail
