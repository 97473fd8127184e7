#include <r2/memory.hpp>

#include <algorithm>

#include <r2/abi.hpp>

#include "../core/retry.hpp"
#include "../core/try.hpp"
#include "kernel_heap.hpp"
#include "program_heap.hpp"

namespace r2::memory {
namespace {

template <typename Info>
Report report_from(const Info& info) {
    Report report{.total_ram = info.total_ram,
                  .heap_size = info.heap_size,
                  .heap_used = info.heap_used,
                  .heap_free = info.heap_free,
                  .heap_largest_free = info.heap_largest_free,
                  .heap_blocks = info.heap_blocks,
                  .heap_free_blocks = info.heap_free_blocks,
                  .heap_unowned = info.heap_by_slot.back(),
                  .frame_size = info.frame_size,
                  .slots = info.slots,
                  .owners = {}};
    for (std::size_t slot = 0; slot < std::min<std::size_t>(report.slots, info.slot_task.size()); ++slot) {
        if (info.slot_task[slot] != abi::free_slot) {
            report.owners.push_back({slot, info.slot_task[slot], info.heap_by_slot[slot]});
        }
    }
    return report;
}

} // namespace

HeapStats heap_stats() noexcept {
    return detail::program_heap().stats();
}

bool heap_is_intact() noexcept {
    return detail::program_heap().is_intact();
}

Result<KernelBlock> KernelBlock::allocate(std::size_t size) noexcept {
    KernelBlock block;
    R2_TRY(block.resize(size));
    return block;
}

KernelBlock::~KernelBlock() {
    if (bytes_.data() != nullptr) {
        detail::KernelHeap::free(bytes_.data());
    }
}

Result<> KernelBlock::resize(std::size_t size) noexcept {
    trim();
    const bool is_new = bytes_.data() == nullptr;
    std::byte* data =
        is_new ? detail::KernelHeap::allocate(size) : detail::KernelHeap::reallocate(bytes_.data(), size);
    if (data == nullptr) {
        return fail(std::errc::not_enough_memory);
    }
    if (!is_new && size > bytes_.size()) {
        std::fill(data + bytes_.size(), data + size, std::byte{});
    }
    bytes_ = {data, size};
    return {};
}

Result<Report> report() {
    if (abi::has_level_3()) {
        return report_from(R2_TRY(detail::retry_while_locked(abi::mem_info2)));
    }
    return report_from(R2_TRY(detail::retry_while_locked(abi::mem_info)));
}

} // namespace r2::memory
