#include "sim/machine/user_heap.hpp"

#include <algorithm>
#include <utility>

namespace r2run::sim {
namespace {

/// Wraps to 0 near the top of the range, like the kernel's own sum.
constexpr std::uint64_t rounded(std::uint64_t size) {
    return (size + 7) & ~std::uint64_t{7};
}

} // namespace

UserHeap::UserHeap(AddressSpace& memory, bool grows) : memory_(&memory), can_grow_(grows) {
    add_arena(abi::regions::heap.start, abi::regions::heap.end);
}

template <class Predicate>
std::optional<UserHeap::Block> UserHeap::find(Predicate accept) {
    for (const Arena& arena : arenas_) {
        // The kernel takes an empty block for the end of the chain.
        for (auto block = block_at(arena.start + sizeof(Header)); block && block->size != 0;
             block = block_at(block->next())) {
            if (block->is_free != 0) {
                block = joined(*block);
                store(*block);
            }
            if (accept(*block)) {
                return block;
            }
        }
    }
    return std::nullopt;
}

std::uint64_t UserHeap::allocate(std::uint64_t size, std::size_t slot) {
    if (size == 0) {
        return 0;
    }
    const auto fits = [&](const Block& block) { return block.is_free != 0 && block.size >= rounded(size); };
    auto block = find(fits);
    if (!block && std::exchange(can_grow_, false)) {
        memory_->map_heap_extension();
        const std::uint64_t start = abi::regions::heap_extension.start;
        add_arena(start, start + AddressSpace::heap_extension_size);
        block = find(fits);
    }
    if (!block) {
        return 0;
    }
    block->slot = static_cast<std::uint16_t>(slot);
    claim(*block, rounded(size));
    std::ranges::fill(at(block->address, rounded(size)), std::byte{});
    return block->address;
}

std::uint64_t UserHeap::reallocate(std::uint64_t address, std::uint64_t size, std::size_t slot) {
    if (address == 0) {
        return allocate(size, slot);
    }
    const auto old = block_at(address);
    if (size == 0 || !old) {
        free(address);
        return 0;
    }
    if (const Block room = rounded(size) <= old->size ? *old : joined(*old); rounded(size) <= room.size) {
        claim(room, rounded(size));
        return address;
    }
    const std::uint64_t moved = allocate(size, slot);
    if (moved != 0) {
        std::ranges::copy(at(address, old->size), at(moved, old->size).begin());
        free(address);
    }
    return moved;
}

void UserHeap::free(std::uint64_t address) {
    if (auto block = block_at(address)) {
        block->is_free = 1;
        store(joined(*block));
    }
}

void UserHeap::free_all_of(std::size_t slot) {
    find([&](const Block& block) {
        if (block.slot == slot) {
            free(block.address);
        }
        return false;
    });
}

bool UserHeap::contains(std::uint64_t address, std::uint64_t size) const {
    return std::ranges::any_of(arenas_, [&](const Arena& arena) {
        return address >= arena.start && address < arena.end && size <= arena.end - address;
    });
}

UserHeap::Statistics UserHeap::statistics() {
    Statistics total;
    for (const Arena& arena : arenas_) {
        total.size += arena.end - arena.start;
    }
    find([&](const Block& block) {
        ++total.blocks;
        if (block.is_free != 0) {
            ++total.free_blocks;
            total.free += block.size;
            total.largest_free = std::max<std::uint64_t>(total.largest_free, block.size);
        } else {
            total.used += block.size;
            total.by_slot.at(block.slot % total.by_slot.size()) += block.size;
        }
        return false;
    });
    return total;
}

void UserHeap::add_arena(std::uint64_t start, std::uint64_t end) {
    arenas_.push_back({.start = start, .end = end});
    const std::uint64_t address = start + sizeof(Header);
    store({{.size = static_cast<std::uint32_t>(end - address), .is_free = 1, .slot = 0}, address});
}

std::optional<UserHeap::Block> UserHeap::block_at(std::uint64_t address) const {
    const std::uint64_t start = address - sizeof(Header);
    if (!contains(start, sizeof(Header))) {
        return std::nullopt;
    }
    const Block block{peek<Header>(at(start, sizeof(Header))), address};
    return contains(start, sizeof(Header) + block.size) ? std::optional(block) : std::nullopt;
}

void UserHeap::store(const Block& block) {
    poke<Header>(at(block.address - sizeof(Header), sizeof(Header)), 0, block);
}

UserHeap::Block UserHeap::joined(Block block) const {
    for (auto next = block_at(block.next()); next && next->is_free != 0; next = block_at(block.next())) {
        block.size += static_cast<std::uint32_t>(sizeof(Header) + next->size);
    }
    return block;
}

void UserHeap::claim(Block block, std::uint64_t size) {
    constexpr std::uint64_t smallest_block = 16;
    if (const std::uint64_t spare = block.size - size; spare >= sizeof(Header) + smallest_block) {
        block.size = static_cast<std::uint32_t>(size);
        store({{.size = static_cast<std::uint32_t>(spare - sizeof(Header)), .is_free = 1, .slot = 0},
               block.next()});
    }
    block.is_free = 0;
    store(block);
}

} // namespace r2run::sim
