#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <r2/fs.hpp>

#include "../fs/open_file.hpp"
#include "descriptor.hpp"

namespace r2::libc {

/// Runs `work`, which gives a `Result`, as a C function: its value or 0, else -1 with `errno` set.
template <typename Work>
auto c_call(Work work) noexcept {
    const auto result = fs::detail::without_throwing(work);
    const auto failure = [&] {
        const std::error_condition condition = result.error().default_error_condition();
        return fail_with(condition.category() == std::generic_category() ? condition.value() : EIO);
    };
    if constexpr (std::is_void_v<typename decltype(result)::value_type>) {
        return result ? 0 : failure();
    } else {
        return result ? static_cast<long>(*result) : failure();
    }
}

/// Where `lseek` with these arguments leads.
inline Result<std::uint64_t> seek_target(off_t offset, int origin, std::uint64_t position,
                                         std::uint64_t size) {
    const std::uint64_t base = origin == SEEK_CUR ? position : origin == SEEK_END ? size : 0;
    off_t target = 0;
    if (origin < SEEK_SET || origin > SEEK_END || __builtin_add_overflow(base, offset, &target) ||
        target < 0) {
        return fail(std::errc::invalid_argument);
    }
    return target;
}

/// `absolute_path` stands in for the inode that the kernel does not give.
struct stat to_stat(std::string_view absolute_path, const fs::Status& status) noexcept;

} // namespace r2::libc
