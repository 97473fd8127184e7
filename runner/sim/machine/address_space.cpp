#include "sim/machine/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fmt/core.h>

#include "sim/failure.hpp"

namespace r2run::sim {
namespace {

namespace regions = abi::regions;

constexpr int any_access = PROT_READ | PROT_WRITE | PROT_EXEC;

std::span<std::byte> map(std::span<std::byte> range, int access, int flags, int fd, std::size_t offset) {
    void* start = mmap(range.data(), range.size(), access, flags, fd, static_cast<off_t>(offset));
    checked(start == MAP_FAILED ? -1 : 0, "cannot map r2's memory");
    return {static_cast<std::byte*>(start), range.size()};
}

void protect(std::uint64_t page, int access) {
    checked(mprotect(at(page, page_size).data(), page_size, access), "cannot guard the stack");
}

} // namespace

AddressSpace::AddressSpace() : file_(checked(memfd_create("r2", MFD_CLOEXEC), "cannot create r2's memory")) {
    constexpr std::size_t size = vram_offset + regions::vram.size();
    checked(ftruncate(file_.get(), size), "cannot create r2's memory");
    backing_ = mappings_.emplace_back(map(at(0, size), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0));
    reserve(regions::low_stacks.start, regions::vram.end);
    reserve(regions::heap.start, regions::heap.end);
    show(regions::image, 0, true);
    show(regions::vram, vram_offset, false);
}

AddressSpace::~AddressSpace() {
    for (const auto mapping : mappings_) {
        munmap(mapping.data(), mapping.size());
    }
}

void AddressSpace::activate(const View& view) {
    if (view.frame != active_.frame) {
        move_guard(std::nullopt);
        show(regions::image, view.frame * frame_size, true);
    }
    if (view.sees_vram != active_.sees_vram) {
        show(regions::vram, vram_offset, view.sees_vram);
    }
    if (view.guard_page != active_.guard_page) {
        move_guard(view.guard_page);
    }
    active_ = view;
}

void AddressSpace::map_heap_extension() {
    reserve(regions::heap_extension.start, regions::heap_extension.start + heap_extension_size);
    has_heap_extension_ = true;
}

std::size_t AddressSpace::mapped_from(std::uint64_t address) const {
    const auto within = [&](std::uint64_t start, std::uint64_t end) {
        return address >= start && address < end ? end - address : 0;
    };
    const std::uint64_t extension = regions::heap_extension.start;
    return within(regions::low_stacks.start, active_.sees_vram ? regions::vram.end : regions::stacks.end) +
           within(regions::heap.start, regions::heap.end) +
           within(extension, has_heap_extension_ ? extension + heap_extension_size : extension);
}

std::span<std::byte> AddressSpace::reach(std::uint64_t address, std::size_t size) {
    if (const std::size_t mapped = mapped_from(address); size > mapped) {
        throw CallFault(fmt::format("the kernel ran into unmapped memory at {:#x}, in a buffer of {} bytes",
                                    address + mapped, size));
    }
    if (const auto guard = active_.guard_page;
        guard && address < *guard + page_size && *guard < address + size) {
        move_guard(std::nullopt);
    }
    return at(address, size);
}

std::span<std::byte> AddressSpace::reach_in(std::size_t frame, std::uint64_t address, std::size_t size) {
    if (address < regions::image.start || address + size > regions::image.end) {
        return reach(address, size);
    }
    return backing_.subspan((frame * frame_size) + (address - regions::image.start), size);
}

void AddressSpace::reserve(std::uint64_t start, std::uint64_t end) {
    mappings_.push_back(
        map(at(start, end - start), any_access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
}

void AddressSpace::show(const abi::Region& region, std::size_t offset, bool visible) {
    map(at(region.start, region.size()), visible ? any_access : PROT_NONE, MAP_SHARED | MAP_FIXED,
        file_.get(), offset);
}

void AddressSpace::move_guard(std::optional<std::uint64_t> page) {
    if (active_.guard_page) {
        protect(*active_.guard_page, any_access);
    }
    if (page) {
        protect(*page, PROT_NONE);
    }
    active_.guard_page = page;
}

} // namespace r2run::sim
