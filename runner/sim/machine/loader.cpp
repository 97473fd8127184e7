#include "sim/machine/loader.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "sim/failure.hpp"
#include "sim/fs/path.hpp"

namespace r2run::sim {
namespace {

namespace regions = abi::regions;

constexpr std::uint64_t kib = 1024;
constexpr std::uint64_t stack_spacing = 128 * kib;
constexpr std::uint64_t initial_flags = 0x202;
constexpr int page_tables_per_launch = 3;

/// Where in the caller's image a file is staged, by the frame that it is loaded into.
constexpr std::array staging_offsets{256 * kib,  512 * kib,  768 * kib,  1024 * kib, 1152 * kib,
                                     1280 * kib, 1408 * kib, 1536 * kib, 1664 * kib, 1792 * kib};

/// The lowest page of the program's own stack, or else the last one before the initial stack meets the image.
std::optional<std::uint64_t> guard_page(const ElfImage& image, std::uint64_t stack_pointer) {
    const auto stack = image.section(".stack");
    if (!stack) {
        return stack_pointer > regions::stacks.start ? std::optional(regions::stacks.start) : std::nullopt;
    }
    const bool can_spare_page = stack->address % page_size == 0 && stack->size > page_size &&
                                stack->address >= regions::image.start && stack->address < regions::image.end;
    return can_spare_page ? std::optional(stack->address) : std::nullopt;
}

} // namespace

Process* Loader::start(std::shared_ptr<const ElfImage> image, const ShortName& name,
                       std::string_view command_line) {
    const auto slot = scheduler_->free_slot();
    if (!slot && profile_.frames_follow_slots) {
        return nullptr;
    }

    // By launch count, the frame can be that of a program that still runs. The kernel does not look.
    const std::size_t frame = next_frame();
    for (const auto& segment : image->segments()) {
        const auto memory = memory_->reach_in(frame, segment.address, segment.memory_size);
        std::fill(std::ranges::copy(image->contents(segment), memory.begin()).out, memory.end(), std::byte{});
    }
    take_page_tables(page_tables_per_launch);
    ++launches_;
    const std::uint64_t stack_pointer = push_arguments(frame, command_line);
    const std::uint64_t pid = scheduler_->take_pid();
    if (!slot) {
        return nullptr;
    }

    Process& process = scheduler_->add(*slot, pid);
    process.name = fmt::format("{}.{:7}", std::string_view(name.base), std::string_view(name.extension));
    process.command_line = command_line;
    process.view = {.frame = frame, .guard_page = guard_page(*image, stack_pointer)};
    process.context.registers.rip = image->entry();
    process.context.registers.rsp = stack_pointer;
    process.context.registers.flags = initial_flags;
    if (const auto harness = image->harness()) {
        process.harness = harness->address;
    }
    process.image = std::move(image);
    return &process;
}

Process* Loader::start_file(Bytes file, const ShortName& name, std::string_view command_line) {
    if (file.empty() || !stage(file)) {
        return nullptr;
    }
    if (!as_text(file).starts_with("\177ELF\2")) {
        throw KernelFailure(fmt::format("kernel panic: {} is not a 64-bit ELF file", name.listed()));
    }
    std::shared_ptr<const ElfImage> image;
    try {
        image = std::make_shared<ElfImage>(std::move(file));
    } catch (const std::runtime_error& error) {
        report(fmt::format("not starting {}: {}", name.listed(), error.what()));
        return nullptr;
    }
    return start(std::move(image), name, command_line);
}

void Loader::take_page_tables(int count) {
    if (!profile_.recycles_page_tables && (page_tables_ -= count) < 0) {
        throw KernelFailure("kernel panic: out of page tables, which this level never frees");
    }
}

std::size_t Loader::next_frame() const {
    return profile_.frames_follow_slots ? scheduler_->free_slot().value_or(0) : launches_ % profile_.slots;
}

std::uint64_t Loader::stack_top(std::size_t frame) const {
    if (!profile_.stacks_avoid_image) {
        return regions::stacks.start + (960 * kib) - (frame * stack_spacing);
    }
    constexpr std::size_t per_region = regions::stacks.size() / stack_spacing;
    const auto& region = frame < per_region ? regions::stacks : regions::low_stacks;
    return region.end - (frame % per_region * stack_spacing);
}

bool Loader::stage(std::span<const std::byte> file) {
    if (!profile_.stages_in_caller) {
        const std::uint64_t block = heap_->allocate(file.size(), scheduler_->current()->slot);
        heap_->free(block);
        return block != 0;
    }
    const std::size_t size = (file.size() + abi::sector_size - 1) / abi::sector_size * abi::sector_size;
    const auto staging = memory_->reach(regions::image.start + staging_offsets.at(next_frame()), size);
    std::fill(std::ranges::copy(file, staging.begin()).out, staging.end(), std::byte{});
    return true;
}

std::uint64_t Loader::push_arguments(std::size_t frame, std::string_view command_line) {
    std::uint64_t top = stack_top(frame);
    const auto push = [&](std::span<const std::byte> bytes) {
        top -= bytes.size();
        // A kernel that counts launches writes through the launcher's mapping, even to a private address.
        const auto place = profile_.frames_follow_slots ? memory_->reach_in(frame, top, bytes.size())
                                                        : memory_->reach(top, bytes.size());
        std::ranges::copy(bytes, place.begin());
    };

    std::vector<std::uint64_t> words{0};
    const auto arguments = split(command_line, ' ');
    for (const std::string_view argument : arguments | std::views::take(abi::max_arguments)) {
        push(bytes_of(std::string(argument) + '\0'));
        words.push_back(top);
        ++words.front();
    }
    if (!arguments.empty()) {
        words.push_back(0);
        const auto table = std::as_bytes(std::span(words));
        top = ((top - table.size() - 8) / 16 * 16) + 8 + table.size(); // Ends 8 off System V's alignment.
        push(table);
    }
    return top;
}

} // namespace r2run::sim
