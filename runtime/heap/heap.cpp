#include "heap.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace r2::detail {
namespace {

std::size_t padding_to(const void* pointer, std::size_t boundary) {
    return -reinterpret_cast<std::uintptr_t>(pointer) & (boundary - 1);
}

} // namespace

// One bin for each size below 512, then four for each doubling.
std::size_t Heap::bin_of(std::size_t size) noexcept {
    constexpr std::size_t exact_bits = 9;
    constexpr std::size_t exact_bins = (std::size_t{1} << exact_bits) / alignment;
    if (size >> exact_bits == 0) {
        return size / alignment;
    }
    const std::size_t top_bit = std::bit_width(size) - 1;
    return exact_bins + (top_bit - exact_bits) * 4 + (size >> (top_bit - 2)) % 4;
}

void Heap::add_region(std::span<std::byte> memory) noexcept {
    const std::size_t padding = padding_to(memory.data(), alignment);
    regions_ = new (memory.data() + padding) Region{memory, regions_};
    Block* block = regions_->first();
    block->tag = (memory.size() - padding - sizeof(Region) - header_size) & ~(alignment - 1);
    block->after()->tag = 0;
    release(block);
}

std::span<std::byte> Heap::take_empty_region() noexcept {
    release_caches();
    for (Region** link = &regions_; *link != nullptr && (*link)->older != nullptr; link = &(*link)->older) {
        Region* region = *link;
        Block* block = region->first();
        if ((block->tag & is_free) != 0 && block->after()->size() == 0) {
            unlink(block);
            *link = region->older;
            return region->memory;
        }
    }
    return {};
}

Heap::Block* Heap::find_quickly(std::size_t size) const noexcept {
    std::size_t bin = bin_of(size);
    if (bins_[bin] != nullptr && bins_[bin]->size() >= size) {
        return bins_[bin];
    }
    for (++bin; bin < bin_count; bin = (bin | 63) + 1) {
        if (const std::uint64_t larger = occupied_[bin / 64] >> (bin % 64); larger != 0) {
            return bins_[bin + static_cast<std::size_t>(std::countr_zero(larger))];
        }
    }
    return nullptr;
}

void* Heap::allocate_from_bins(std::size_t size) noexcept {
    if (size > max_size) {
        return nullptr;
    }
    const std::size_t needed = block_size_for(size);
    Block* block = find_quickly(needed);
    if (block == nullptr) {
        release_caches();
        block = find_quickly(needed);
    }
    if (block == nullptr) {
        // About to fail, so it is worth searching the one bin whose blocks may or may not fit.
        block = bins_[bin_of(needed)];
        while (block != nullptr && block->size() < needed) {
            block = block->next;
        }
    }
    if (block == nullptr) {
        return nullptr;
    }
    unlink(block);
    block->tag &= ~is_free;
    keep_front(block, needed);
    return block->payload();
}

void* Heap::allocate_aligned(std::size_t size, std::size_t boundary) noexcept {
    if (boundary <= alignment) {
        return allocate(size);
    }
    void* roomy = allocate_from_bins(aligned_request(size, boundary));
    if (roomy == nullptr) {
        return nullptr;
    }
    Block* gap = Block::of(roomy);
    const std::size_t gap_size = min_block + padding_to(gap->at(min_block)->payload(), boundary);
    Block* block = gap->at(gap_size);
    block->tag = gap->size() - gap_size;
    gap->tag = gap_size;
    release(gap);
    keep_front(block, block_size_for(size));
    return block->payload();
}

bool Heap::resize(void* pointer, std::size_t size) noexcept {
    if (size > max_size) {
        return false;
    }
    const std::size_t needed = block_size_for(size);
    Block* block = Block::of(pointer);
    if (needed > block->size()) {
        Block* neighbour = block->after();
        if ((neighbour->tag & is_free) == 0 || block->size() + neighbour->size() < needed) {
            return false;
        }
        unlink(neighbour);
        block->tag += neighbour->size();
    }
    keep_front(block, needed);
    return true;
}

// Leaves the live `block` with `size` bytes, and frees the rest if that can be a block.
void Heap::keep_front(Block* block, std::size_t size) noexcept {
    const std::size_t spare = block->size() - size;
    if (spare < min_block) {
        block->after()->tag &= ~follows_free;
        return;
    }
    block->tag -= spare;
    block->after()->tag = spare;
    release(block->after());
}

void Heap::unlink(Block* block) noexcept {
    if (block->next != nullptr) {
        block->next->previous = block->previous;
    }
    if (block->previous != nullptr) {
        block->previous->next = block->next;
        return;
    }
    const std::size_t bin = bin_of(block->size());
    bins_[bin] = block->next;
    if (block->next == nullptr) {
        occupied_[bin / 64] &= ~(std::uint64_t{1} << (bin % 64));
    }
}

void Heap::release(Block* block) noexcept {
    std::size_t size = block->size();
    block->tag |= is_free; // stays behind after a merge, for is_live
    if (Block* neighbour = block->after(); (neighbour->tag & is_free) != 0) {
        unlink(neighbour);
        size += neighbour->size();
    }
    if ((block->tag & follows_free) != 0) {
        block = block->before();
        unlink(block);
        size += block->size();
    }
    block->tag = size | is_free;
    block->after()->tag |= follows_free;
    block->after()->size_before() = size;

    const std::size_t bin = bin_of(size);
    block->previous = nullptr;
    block->next = bins_[bin];
    if (block->next != nullptr) {
        block->next->previous = block;
    }
    bins_[bin] = block;
    occupied_[bin / 64] |= std::uint64_t{1} << (bin % 64);
}

void Heap::release_caches() noexcept {
    for (Cache& cache : caches_) {
        while (Block* block = cache.newest) {
            cache.newest = block->next;
            release(block);
        }
        cache.length = 0;
    }
}

memory::HeapStats Heap::stats() noexcept {
    release_caches();
    memory::HeapStats stats;
    for (Region* region = regions_; region != nullptr; region = region->older) {
        stats.capacity += region->memory.size();
        stats.borrowed += region->older != nullptr ? region->memory.size() : 0;
        for (Block* block = region->first(); block->size() != 0; block = block->after()) {
            const std::size_t usable = block->size() - header_size;
            if ((block->tag & is_free) != 0) {
                stats.free += usable;
                stats.largest_free = std::max(stats.largest_free, usable);
            } else {
                stats.used += block->size();
                ++stats.live_blocks;
            }
        }
    }
    return stats;
}

bool Heap::is_intact() const noexcept {
    for (Region* region = regions_; region != nullptr; region = region->older) {
        const std::byte* end = region->memory.data() + region->memory.size();
        Block* block = region->first();
        const auto room = [&] { return static_cast<std::size_t>(end - block->bytes()) - header_size; };
        for (; block->size() != 0; block = block->after()) {
            if (block->size() < min_block || block->size() > room()) {
                return false;
            }
            const bool free = (block->tag & is_free) != 0;
            Block* neighbour = block->after();
            if (free != ((neighbour->tag & follows_free) != 0) ||
                (free && neighbour->size_before() != block->size())) {
                return false;
            }
        }
        if (room() >= alignment) {
            return false;
        }
    }
    return true;
}

} // namespace r2::detail
