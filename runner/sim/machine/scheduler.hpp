#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <vector>

#include "sim/machine/process.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// The process table, and whose turn it is: round robin, one tick a turn.
class Scheduler {
public:
    /// The boot script's. It ends once it has started the first program.
    static constexpr std::size_t boot_script_slot = 1;

    /// Starts with the kernel's own tasks, without the clock and the shell if `solo`.
    Scheduler(const Profile& profile, bool solo);

    /// Every process, by slot.
    [[nodiscard]] auto processes() const {
        return slots_ | std::views::filter([](const auto& slot) { return slot != nullptr; }) |
               std::views::transform([](const auto& slot) -> Process& { return *slot; });
    }

    /// Each is null if there is no such process. One that has crashed is not found by its PID.
    [[nodiscard]] Process* current() const { return in_slot(current_); }
    [[nodiscard]] Process* in_slot(std::uint64_t slot) const;
    [[nodiscard]] Process* with_pid(std::uint64_t pid) const;

    /// The current process, if it is a program that can execute its own code now.
    [[nodiscard]] Process* executing(Tick now) const;

    [[nodiscard]] std::optional<std::size_t> free_slot() const;
    [[nodiscard]] std::uint64_t take_pid() { return next_pid_++; }
    Process& add(std::size_t slot, std::uint64_t pid);
    void remove(std::size_t slot) { slots_.at(slot).reset(); }
    void switch_to(std::size_t slot);

    /// Gives the turn to the next runnable process. If there is none, the current one keeps it.
    void rotate();
    void on_tick(Tick now);

    /// The earliest tick at which the turn can change without outside cause.
    [[nodiscard]] std::optional<Tick> next_change(Tick now) const;

    /// Blocks the current process until wake(), or until the given tick.
    void block(std::optional<Tick> until);
    void wake(Process& process) const;

private:
    Profile profile_;
    std::vector<std::unique_ptr<Process>> slots_;
    std::size_t current_ = 0;
    std::uint64_t next_pid_ = 0;
};

} // namespace r2run::sim
