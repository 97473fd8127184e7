#pragma once

#include <r2/abi.hpp>
#include <r2/process.hpp>
#include <span>
#include <vector>

namespace r2::process::detail {

/// The scheduler's entries, as the kernel gives them.
[[nodiscard]] Result<std::vector<abi::TaskInfo>> read_task_table();

[[gnu::always_inline]] inline bool is_alive(const abi::TaskInfo& task) noexcept {
    return task.status != abi::TaskStatus::crashed && task.status != abi::TaskStatus::dead;
}

/// How the program with this id has ended, going by the table; nothing if it is still alive.
[[gnu::always_inline]] inline std::optional<Ending> ending_in(std::span<const abi::TaskInfo> table,
                                                              Id id) noexcept {
    Ending ending = Ending::exited;
    for (const abi::TaskInfo& task : table) {
        if (task.mode != abi::TaskMode::user || task.id != static_cast<std::uint8_t>(id)) {
            continue;
        }
        if (is_alive(task)) {
            return std::nullopt;
        }
        if (task.status == abi::TaskStatus::crashed) {
            ending = Ending::crashed;
        }
    }
    return ending;
}

} // namespace r2::process::detail
