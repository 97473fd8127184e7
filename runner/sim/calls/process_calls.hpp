#pragma once

#include <algorithm>
#include <csignal>
#include <string>

#include "sim/calls/call_group.hpp"

namespace r2run::sim {

/// Starting, listing and ending programs, and the heap that they share.
class ProcessCalls : public CallGroup {
public:
    using CallGroup::CallGroup;

    void exit(std::int32_t code) override { system().terminate(caller(), code); }

    Result<Word> run_elf(std::string_view name, std::optional<std::string_view> command_line) override {
        // A copy, since loading can overwrite the caller's strings.
        const std::string line(command_line.value_or(name).substr(0, abi::max_command_line));
        const auto path = program_path(name);
        if (!path) {
            return fail(Error::failed);
        }
        const auto file_name = ShortName::from(path->substr(path->rfind('/') + 1));
        const Process* child = nullptr;
        if (const auto file = system().files.find_program(*path)) {
            child = system().loader.start_file(file->read_all(), file_name, line);
        } else if (file_name == system().first_name) {
            // The first program came from no volume, yet may start more of its kind.
            child = system().loader.start_file(system().first_image->stripped(), file_name, line);
        }
        return child != nullptr ? Result<Word>(child->pid) : fail(Error::failed);
    }

    Result<void> kill(std::uint64_t pid) override {
        Process* victim = system().scheduler.with_pid(pid);
        if (victim == nullptr) {
            return fail(Error::file_not_found);
        }
        system().terminate(*victim, exit_code::signal_base + SIGKILL);
        return {};
    }

    Result<Word> list_tasks(UserAddress tasks, std::uint64_t capacity) override {
        constexpr std::uint64_t default_capacity = 10;
        const std::size_t most = capacity == 0 ? default_capacity : std::min(capacity, profile().slots);
        const std::size_t stride = profile().lists_rip ? sizeof(abi::TaskInfo) : offsetof(abi::TaskInfo, rip);
        const auto table = buffer_at(tasks, most * stride);
        if (!table) {
            return fail(table.error());
        }
        std::size_t count = 0;
        for (const Process& process : system().scheduler.processes() | std::views::take(most)) {
            abi::TaskInfo info{};
            info.id = static_cast<std::uint8_t>(process.pid);
            info.mode = process.is_program() ? abi::TaskMode::user : abi::TaskMode::kernel;
            info.status = process.status;
            put_text(info.name, process.name);
            info.rip = &process == &caller() ? 0 : process.context.registers.rip;
            std::memcpy(&(*table)[count++ * stride], &info, stride);
        }
        return count;
    }

    Result<Word> command_line(std::uint64_t pid, std::span<char> text) override {
        const Process* process = system().scheduler.with_pid(pid);
        return process != nullptr ? Result<Word>(put_text(text, process->command_line))
                                  : fail(Error::file_not_found);
    }

    // No program here is the supervised desktop.
    Result<void> desktop_relaunch_request(std::uint64_t pid) override {
        return fail(system().scheduler.with_pid(pid) != nullptr ? Error::not_implemented
                                                                : Error::file_not_found);
    }
    Result<bool> desktop_relaunch_poll() override { return fail(Error::not_implemented); }
    Result<void> desktop_relaunch_register() override { return fail(Error::not_implemented); }

    Result<Word> malloc(std::uint64_t size) override { return system().heap.allocate(size, caller().slot); }

    Result<Word> realloc(UserAddress block, std::uint64_t size) override {
        return system().heap.reallocate(block.value, size, caller().slot);
    }

    void free(UserAddress block) override { system().heap.free(block.value); }

    Result<bool> heap_contains(UserAddress start, std::uint64_t length) override {
        return length != 0 && system().heap.contains(start.value, length);
    }

    Result<void> mem_info(abi::MemInfo& info) override { return describe_memory(info, 1); }
    Result<void> mem_info2(abi::MemInfo2& info) override { return describe_memory(info, 2); }

private:
    /// With the extension that the loader adds; empty if it refuses the name.
    [[nodiscard]] std::optional<std::string> program_path(std::string_view name) const {
        constexpr std::size_t longest_name = max_base_length + 1 + max_extension_length;
        const bool is_path = profile().normalises_paths && name.starts_with('/') && !name.contains(' ');
        if (!is_path && (name.empty() || name.size() > longest_name || name.contains('/'))) {
            return std::nullopt;
        }
        const std::size_t base = name.rfind('/') + 1;
        return name.substr(base).contains('.') ? std::string(name)
                                               : std::string(name.substr(0, base + max_base_length)) + ".elf";
    }

    template <class Info>
    Result<void> describe_memory(Info& info, std::uint64_t version) const {
        const auto heap = system().heap.statistics();
        info = {};
        info.version = version;
        info.total_ram = AddressSpace::ram_size;
        info.heap_start = abi::regions::heap.start;
        info.heap_size = heap.size;
        info.heap_used = heap.used;
        info.heap_free = heap.free;
        info.heap_largest_free = heap.largest_free;
        info.heap_blocks = heap.blocks;
        info.heap_free_blocks = heap.free_blocks;
        info.frame_base = abi::regions::heap.end;
        info.frame_size = AddressSpace::frame_size;
        info.frame_virt = abi::regions::image.start;
        info.slots = profile().slots;

        // Slots that the record has no room for count as unowned.
        for (std::size_t slot = 0; slot < heap.by_slot.size(); ++slot) {
            auto& bytes = info.heap_by_slot.at(std::min(slot, info.heap_by_slot.size() - 1));
            bytes = bytes + heap.by_slot.at(slot);
        }
        for (std::size_t slot = 0; slot < info.slot_task.size(); ++slot) {
            const Process* process = system().scheduler.in_slot(slot);
            info.slot_task.at(slot) =
                process != nullptr ? static_cast<std::uint8_t>(process->pid) : abi::free_slot;
        }
        return {};
    }
};

} // namespace r2run::sim
