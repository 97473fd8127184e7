#include "sim/machine/scheduler.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

namespace r2run::sim {

using abi::TaskStatus;

Scheduler::Scheduler(const Profile& profile, bool solo) : profile_(profile), slots_(profile.slots) {
    const auto add_task = [&](std::string_view name, TaskStatus status, bool present) {
        const std::uint64_t pid = take_pid();
        if (present) {
            Process& task = add(pid, pid);
            task.name = fmt::format("{:16}", name);
            task.status = status;
        }
    };
    const TaskStatus looping = profile.kernel_tasks_take_turns ? TaskStatus::ready : TaskStatus::blocked;
    add_task("kmain", TaskStatus::idle, true);
    add_task("init_rc", TaskStatus::idle, true);
    add_task("clock", looping, !solo);
    add_task("shell", looping, !solo);
}

Process* Scheduler::in_slot(std::uint64_t slot) const {
    return slot < slots_.size() ? slots_[slot].get() : nullptr;
}

Process* Scheduler::with_pid(std::uint64_t pid) const {
    for (Process& process : processes()) {
        if (process.pid == pid && process.status != TaskStatus::crashed) {
            return &process;
        }
    }
    return nullptr;
}

Process* Scheduler::executing(Tick now) const {
    Process* process = current();
    if (process == nullptr || !process->is_program() || now < process->busy_until) {
        return nullptr;
    }
    const bool runs_on = process->status == TaskStatus::blocked && !profile_.blocking_is_immediate;
    return process->is_runnable() || runs_on ? process : nullptr;
}

std::optional<std::size_t> Scheduler::free_slot() const {
    auto slot = std::ranges::find_if(slots_, std::logical_not());
    if (slot == slots_.end() && profile_.reclaims_crashed_slots) {
        slot = std::ranges::find(slots_, TaskStatus::crashed, &Process::status);
    }
    return slot == slots_.end() ? std::nullopt : std::optional<std::size_t>(slot - slots_.begin());
}

Process& Scheduler::add(std::size_t slot, std::uint64_t pid) {
    Process& process = *(slots_.at(slot) = std::make_unique<Process>());
    process.slot = slot;
    process.pid = pid;
    return process;
}

void Scheduler::switch_to(std::size_t slot) {
    if (Process* previous = current(); previous != nullptr && previous->is_runnable()) {
        previous->status = TaskStatus::ready;
    }
    current_ = slot;
    current()->status = TaskStatus::running;
}

void Scheduler::rotate() {
    // A kernel that blocks late does not look at the current slot, so a lone task that woke stays "ready".
    const std::size_t steps = profile_.blocking_is_immediate ? slots_.size() : slots_.size() - 1;
    for (std::size_t step = 1; step <= steps; ++step) {
        const Process* next = in_slot((current_ + step) % slots_.size());
        if (next != nullptr && next->is_runnable()) {
            switch_to(next->slot);
            return;
        }
    }
}

void Scheduler::on_tick(Tick now) {
    for (Process& process : processes()) {
        if (process.wake_at && now >= *process.wake_at) {
            wake(process);
        }
    }
    rotate();
}

std::optional<Tick> Scheduler::next_change(Tick now) const {
    std::optional<Tick> earliest;
    for (const Process& process : processes()) {
        if (process.is_runnable()) {
            return now + 1;
        }
        if (process.wake_at) {
            earliest = std::min(*process.wake_at, earliest.value_or(*process.wake_at));
        }
    }
    return earliest;
}

void Scheduler::block(std::optional<Tick> until) {
    current()->status = TaskStatus::blocked;
    current()->wake_at = until;
    if (profile_.blocking_is_immediate) {
        rotate();
    }
}

void Scheduler::wake(Process& process) const {
    process.wake_at.reset();
    // A kernel that blocks late does not look at the state, so even the running task becomes "ready".
    const bool is_demoted = process.status == TaskStatus::running && !profile_.blocking_is_immediate;
    if (process.is_program() && (process.status == TaskStatus::blocked || is_demoted)) {
        process.status = TaskStatus::ready;
    }
}

} // namespace r2run::sim
