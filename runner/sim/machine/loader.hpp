#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "elf_image.hpp"
#include "sim/fs/short_name.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/scheduler.hpp"
#include "sim/machine/user_heap.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// Turns executables into processes.
class Loader {
public:
    Loader(const Profile& profile, AddressSpace& memory, UserHeap& heap, Scheduler& scheduler)
        : profile_(profile), memory_(&memory), heap_(&heap), scheduler_(&scheduler) {}

    /// Returns the new process, or null if no slot is free.
    Process* start(std::shared_ptr<const ElfImage> image, const ShortName& name,
                   std::string_view command_line);

    /// The same for a file that the current program has asked for, which is first staged in memory.
    Process* start_file(Bytes file, const ShortName& name, std::string_view command_line);

    /// Throws KernelFailure when a kernel that never frees page tables has none left.
    void take_page_tables(int count);

private:
    [[nodiscard]] std::size_t next_frame() const;
    [[nodiscard]] std::uint64_t stack_top(std::size_t frame) const;
    [[nodiscard]] bool stage(std::span<const std::byte> file);

    /// Returns the stack pointer.
    [[nodiscard]] std::uint64_t push_arguments(std::size_t frame, std::string_view command_line);

    Profile profile_;
    AddressSpace* memory_;
    UserHeap* heap_;
    Scheduler* scheduler_;
    std::size_t launches_ = 0;
    int page_tables_ = 64;
};

} // namespace r2run::sim
