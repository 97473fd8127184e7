#include <algorithm>
#include <array>
#include <bit>
#include <r2/memory.hpp>
#include <r2/process.hpp>

#include "../core/try.hpp"
#include "executable.hpp"
#include "launch.hpp"
#include "task_table.hpp"

namespace r2::process {
namespace {

/// On the stack, where the kernel accepts it and the loader does not overwrite it.
using Text = std::array<char, abi::max_command_line + 1>;

/// An upper bound on the size of `detail::perform`.
constexpr std::size_t launch_code_size = 4096;

Result<Text> to_text(std::string_view text) {
    Text copy{};
    if (text.size() >= copy.size()) {
        return fail(Error::bad_arguments);
    }
    std::ranges::copy(text, copy.begin());
    return copy;
}

bool is_one_word(std::string_view text) {
    return !text.empty() && !text.contains(' ') && !text.contains('\0');
}

Result<Text> command_line_of(std::string_view program, const std::vector<std::string>& arguments) {
    std::string line(detail::file_name(program));
    if (arguments.size() >= abi::max_arguments || !is_one_word(line) ||
        !std::ranges::all_of(arguments, is_one_word)) {
        return fail(Error::bad_arguments);
    }
    for (const std::string& argument : arguments) {
        line += ' ' + argument;
    }
    return to_text(line);
}

/// Level 1 counts launches since boot and never says how many; they show only in the ids that it hands out.
class LaunchCounter {
public:
    void note(Id id) {
        if (id >= abi::first_program_pid) {
            next_ = std::max(next_, id - abi::first_program_pid + 1);
        }
    }

    [[nodiscard]] Result<> check_next() {
        const auto table = R2_TRY(detail::read_task_table());
        for (const abi::TaskInfo& task : table) {
            note(task.id);
        }
        const std::uint64_t frame = next_frame();
        const bool frame_in_use = std::ranges::any_of(table, [&](const abi::TaskInfo& task) {
            return task.mode == abi::TaskMode::user && detail::is_alive(task) &&
                   (task.id - abi::first_program_pid) % abi::loader_frames == frame;
        });
        if (frame_in_use || frame >= abi::loader_frames_with_arguments ||
            next_ >= abi::loader_safe_launches) {
            return fail(Error::launches_exhausted);
        }
        return {};
    }

    [[nodiscard]] std::uint64_t next_frame() const { return next_ % abi::loader_frames; }

private:
    std::uint64_t next_ = 0;
};

constinit LaunchCounter level_1_launches;

/// A larger file would run past the caller's memory, into stacks that all programs share. Each launch stages
/// it at most one window higher than the last; where level 2 stages it is not known.
std::uint64_t largest_staged_file() {
    constexpr std::uint64_t window = abi::regions::image.end - abi::loader_staging_last;
    const std::uint64_t bound = abi::loader_staging_start + (level_1_launches.next_frame() * window);
    return abi::has_level_2() ? window : abi::regions::image.end - std::min(bound, abi::loader_staging_last);
}

/// Below level 3 the loader copies the file to one of several places in its caller's memory. Which one cannot
/// be known for sure, so all of them are saved. The stack lies below the code, and is safe if that is.
Result<memory::KernelBlock> prepare_backup(detail::Launch& launch, std::uint64_t file_size) {
    if (abi::has_level_3()) {
        return {};
    }
    if (file_size > largest_staged_file()) {
        return fail(Error::too_large_for_loader);
    }
    if (std::bit_cast<std::uint64_t>(&detail::perform) + launch_code_size > abi::loader_staging_start) {
        return fail(Error::stack_in_loaders_way);
    }
    launch.endangered = {std::bit_cast<std::byte*>(abi::loader_staging_start),
                         abi::regions::image.end - abi::loader_staging_start};
    auto backup = memory::KernelBlock::allocate(launch.endangered.size());
    if (backup) {
        launch.backup = backup->bytes();
    }
    return backup;
}

struct Launched {
    Id id;
    abi::Result<Ending> ending;
};

Result<Launched> launch(std::string_view program, const std::vector<std::string>& arguments, bool wait) {
    const Text line = R2_TRY(command_line_of(program, arguments));
    const detail::Executable executable = R2_TRY(detail::find_executable(program));
    const Text name = R2_TRY(to_text(executable.loader_name));
    if (!abi::has_level_2()) {
        R2_TRY(level_1_launches.check_next());
    }
    detail::Launch request{
        .name = name.data(), .command_line = line.data(), .endangered = {}, .backup = {}, .wait = wait};
    const memory::KernelBlock backup = R2_TRY(prepare_backup(request, executable.size));
    detail::perform(request);
    if (!request.id) {
        const abi::Error error = request.id.error();
        return fail(error == abi::Error::failed ? std::error_code(Error::loader_failed) : error);
    }
    level_1_launches.note(*request.id);
    return Launched{.id = *request.id, .ending = request.ending};
}

} // namespace

Result<Child> start(std::string_view program, const std::vector<std::string>& arguments) {
    return Child(R2_TRY(launch(program, arguments, false)).id);
}

Result<Ending> run(std::string_view program, const std::vector<std::string>& arguments) {
    return R2_TRY(launch(program, arguments, true)).ending;
}

} // namespace r2::process
