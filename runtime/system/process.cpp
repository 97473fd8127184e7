#include <algorithm>
#include <array>
#include <r2/process.hpp>
#include <r2/task/time.hpp>

#include "../core/retry.hpp"
#include "../core/try.hpp"
#include "task_table.hpp"

namespace r2::process {
namespace {

using r2::detail::retry_while_locked;

/// Ids that the task table cannot tell apart differ by a multiple of this.
constexpr Id listed_ids = 256;

/// Bounds the search for a whole id to a few thousand calls.
constexpr Id highest_searched_id = 1'000'000;

constexpr std::chrono::milliseconds poll_interval{10};

ErrorDescription describe(Error error) {
    switch (error) {
    case Error::not_executable: return {"not a whole r2 executable", std::errc::executable_format_error};
    case Error::bad_arguments:
        return {"r2 takes seven arguments, none empty or with a space, in 128 bytes",
                std::errc::invalid_argument};
    case Error::out_of_loaders_reach:
        return {"this kernel starts programs only from the machine's working directory",
                std::errc::function_not_supported};
    case Error::too_large_for_loader:
        return {"the file is too large for this kernel's loader; strip it", std::errc::file_too_large};
    case Error::stack_in_loaders_way:
        return {"this kernel's loader would overwrite a stack above 240 KiB",
                std::errc::function_not_supported};
    case Error::launches_exhausted:
        return {"this kernel cannot safely start another program until it is restarted",
                std::errc::resource_unavailable_try_again};
    case Error::loader_failed:
        return {"the kernel has no free slot or memory for the program",
                std::errc::resource_unavailable_try_again};
    case Error::no_such_process: return {"no such process", std::errc::no_such_process};
    case Error::kernel_task:
        return {"that is one of the kernel's own tasks", std::errc::operation_not_permitted};
    }
    return {};
}

std::error_code about_a_process(abi::Error error) {
    return error == abi::Error::file_not_found ? std::error_code(Error::no_such_process) : error;
}

State state_of(abi::TaskStatus status) {
    switch (status) {
    case abi::TaskStatus::ready: return State::ready;
    case abi::TaskStatus::running: return State::running;
    case abi::TaskStatus::idle: return State::idle;
    case abi::TaskStatus::blocked: return State::blocked;
    case abi::TaskStatus::crashed: return State::crashed;
    case abi::TaskStatus::dead: return State::dead;
    }
    return State::unknown;
}

/// A program's name is padded in the middle too: `HELLO   .ELF`.
std::string name_of(const abi::TaskInfo& task) {
    std::string name(task.name_view());
    std::erase(name, ' ');
    return name;
}

std::optional<Id> id_of(const abi::TaskInfo& task, std::span<const abi::TaskInfo> table) {
    if (task.mode == abi::TaskMode::kernel) {
        return task.id;
    }
    const auto is_twin = [&](const abi::TaskInfo& other) {
        return other.id == task.id && other.mode == task.mode;
    };
    if (std::ranges::count_if(table, is_twin) > 1) {
        return std::nullopt;
    }
    if (!abi::has_command_line() || !detail::is_alive(task)) {
        return task.id;
    }
    for (Id id = task.id; id < highest_searched_id; id += listed_ids) {
        if (const auto line = command_line(id); line && !line->empty()) {
            return id;
        }
    }
    return task.id; // It has just ended.
}

Info describe_task(const abi::TaskInfo& task, std::span<const abi::TaskInfo> table) {
    const std::uint64_t instruction = task.rip;
    return {.id = id_of(task, table),
            .name = name_of(task),
            .is_kernel = task.mode == abi::TaskMode::kernel,
            .state = state_of(task.status),
            .instruction = instruction != 0 ? std::optional(instruction) : std::nullopt};
}

task<Result<Ending>> wait_for(Child child) {
    for (;;) {
        const auto ending = child.poll();
        if (!ending) {
            co_return fail(ending.error());
        }
        if (const std::optional<Ending> known = *ending) {
            co_return *known;
        }
        co_await sleep_for(poll_interval);
    }
}

} // namespace

Result<std::vector<abi::TaskInfo>> detail::read_task_table() {
    std::array<abi::TaskInfo, abi::max_tasks> buffer{};
    const auto table =
        R2_TRY(retry_while_locked([&] { return abi::list_tasks(buffer); }, abi::Error::failed));
    return std::vector(table.begin(), table.end());
}

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.process", describe};
    return category.code(error);
}

std::string_view name_of(State state) noexcept {
    constexpr auto names = std::to_array<std::string_view>(
        {"ready", "running", "idle", "blocked", "crashed", "dead", "unknown"});
    return names[std::to_underlying(std::min(state, State::unknown))];
}

Result<std::vector<Info>> list() {
    const auto table = R2_TRY(detail::read_task_table());
    std::vector<Info> tasks;
    tasks.reserve(table.size());
    for (const abi::TaskInfo& task : table) {
        tasks.push_back(describe_task(task, table));
    }
    return tasks;
}

Result<Info> self() {
    // Level 1 lists the caller as blocked while a sleep is pending, and then as ready until it next changes
    // tasks. It does that at every tick unless the caller alone can run: so after a tick, "ready" means the
    // caller.
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
    for (bool after_tick = false; Clock::now() < deadline; after_tick = true) {
        const auto table = R2_TRY(detail::read_task_table());
        auto caller = std::ranges::find(table, abi::TaskStatus::running, &abi::TaskInfo::status);
        if (caller == table.end() && after_tick) {
            caller = std::ranges::find(table, abi::TaskStatus::ready, &abi::TaskInfo::status);
        }
        if (caller != table.end()) {
            Info info = describe_task(*caller, table);
            info.state = State::running;
            return info;
        }
        for (const Clock::time_point tick = Clock::now(); Clock::now() == tick;) {
        }
    }
    return fail(abi::Error::busy);
}

Result<std::string> command_line(Id id) {
    std::array<char, abi::max_command_line> buffer{};
    const auto line = retry_while_locked([&] { return abi::command_line(id, buffer); });
    if (!line) {
        return fail(about_a_process(line.error()));
    }
    return std::string(*line);
}

Result<> kill(Id id) {
    const auto is_kernel_task = [id](const abi::TaskInfo& task) {
        return task.mode == abi::TaskMode::kernel && task.id == id;
    };
    if (std::ranges::any_of(R2_TRY(detail::read_task_table()), is_kernel_task)) {
        return fail(Error::kernel_task);
    }
    if (const auto killed = abi::kill(id); !killed) {
        return fail(about_a_process(killed.error()));
    }
    return {};
}

Result<std::optional<Ending>> Child::poll() const {
    return detail::ending_in(R2_TRY(detail::read_task_table()), id_);
}

task<Result<Ending>> Child::wait() const {
    return wait_for(*this);
}

} // namespace r2::process
