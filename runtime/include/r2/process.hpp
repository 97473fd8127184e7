#pragma once

#include <cstdint>
#include <optional>
#include <r2/result.hpp>
#include <r2/task/task.hpp>
#include <string>
#include <string_view>
#include <vector>

/// Other programs: listing, starting, awaiting and ending them. No kernel keeps a program's exit code.
namespace r2::process {

/// Each also compares equal to the nearest `std::errc`.
enum class Error {
    not_executable = 1,
    bad_arguments,
    /// Below ABI level 3 the loader takes no path.
    out_of_loaders_reach,
    too_large_for_loader,
    stack_in_loaders_way,
    /// Level 1 would lose the arguments, overwrite a running program or panic.
    launches_exhausted,
    loader_failed,
    no_such_process,
    kernel_task,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

using Id = std::uint64_t;

enum class State : std::uint8_t { ready, running, idle, blocked, crashed, dead, unknown };

[[nodiscard]] std::string_view name_of(State state) noexcept;

struct Info {
    /// The kernel lists only an id's low byte. Level 3 lets the rest be found; if two entries share that
    /// byte, neither has an id here.
    std::optional<Id> id;
    /// A program's is its file name, such as `HELLO.ELF`.
    std::string name;
    bool is_kernel = false;
    State state = State::unknown;
    /// Where it was last interrupted. Level 1 does not say.
    std::optional<std::uint64_t> instruction;
};

/// Everything that the kernel schedules, its own tasks included.
[[nodiscard]] Result<std::vector<Info>> list();

/// This program's entry of `list()`.
[[nodiscard]] Result<Info> self();

/// The name and arguments that a process was started with. Needs ABI level 3.
[[nodiscard]] Result<std::string> command_line(Id id);

/// Ends a program at once, but never a kernel task. Needs ABI level 2.
[[nodiscard]] Result<> kill(Id id);

enum class Ending : std::uint8_t { exited, crashed };

/// A program that this one has started. It runs on if its `Child` is dropped.
class [[nodiscard]] Child {
public:
    explicit Child(Id id) noexcept : id_(id) {}

    [[nodiscard]] Id id() const noexcept { return id_; }

    /// How it ended; nothing while it runs. A killed program counts as exited.
    [[nodiscard]] Result<std::optional<Ending>> poll() const;

    /// Waits for its end while other tasks run.
    [[nodiscard]] task<Result<Ending>> wait() const;

    [[nodiscard]] Result<> kill() const { return process::kill(id_); }

private:
    Id id_;
};

/// Starts a program beside this one.
///
/// `program` is a path; `.ELF` is added if it has no extension, and a bare name is also looked for in the
/// `bin` folders of the archive and the CD. There can be seven arguments, none empty or with a space.
///
/// Below ABI level 3 the kernel does not save SSE and x87 registers, so two programs that use them corrupt
/// each other. Prefer `run` there.
[[nodiscard]] Result<Child> start(std::string_view program, const std::vector<std::string>& arguments = {});

/// Like `start`, but stops this whole program, every task included, until the other has ended. It leaves the
/// SSE and x87 registers and the floppy alone meanwhile, so it is safe on every level.
[[nodiscard]] Result<Ending> run(std::string_view program, const std::vector<std::string>& arguments = {});

} // namespace r2::process

template <>
struct std::is_error_code_enum<r2::process::Error> : std::true_type {};
