#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/machine/address_space.hpp"

namespace r2run::sim {

/// The heap that all programs share: first fit, with a header before each block. As on r2, the headers are in
/// the heap itself, so a program that overruns a block breaks later allocations.
class UserHeap {
public:
    struct Statistics {
        std::uint64_t size = 0;
        std::uint64_t used = 0;
        std::uint64_t free = 0;
        std::uint64_t largest_free = 0;
        std::uint64_t blocks = 0;
        std::uint64_t free_blocks = 0;
        std::array<std::uint64_t, abi::max_tasks> by_slot{};
    };

    UserHeap(AddressSpace& memory, bool grows);

    /// Returns the address of a zeroed block, or 0.
    [[nodiscard]] std::uint64_t allocate(std::uint64_t size, std::size_t slot);
    [[nodiscard]] std::uint64_t reallocate(std::uint64_t address, std::uint64_t size, std::size_t slot);
    void free(std::uint64_t address);
    void free_all_of(std::size_t slot);

    /// Whether the range lies in one part of the heap, allocated or not.
    [[nodiscard]] bool contains(std::uint64_t address, std::uint64_t size) const;
    [[nodiscard]] Statistics statistics();

private:
    struct Header {
        std::uint32_t size;
        std::uint16_t is_free;
        std::uint16_t slot;
    };

    /// A copy of a header, with the address of the data after it.
    struct Block : Header {
        std::uint64_t address;

        [[nodiscard]] std::uint64_t next() const { return address + size + sizeof(Header); }
    };

    struct Arena {
        std::uint64_t start;
        std::uint64_t end;
    };

    void add_arena(std::uint64_t start, std::uint64_t end);

    /// Empty unless the header and the size that it claims are inside the heap.
    [[nodiscard]] std::optional<Block> block_at(std::uint64_t address) const;
    static void store(const Block& block);

    /// Extends the block over the free ones that follow it.
    [[nodiscard]] Block joined(Block block) const;

    /// Keeps `size` bytes of the block, and frees the rest if that is worth a header.
    static void claim(Block block, std::uint64_t size);

    /// Offers each block, with free neighbours merged, until one is accepted.
    template <class Predicate>
    std::optional<Block> find(Predicate accept);

    AddressSpace* memory_;
    bool can_grow_;
    std::vector<Arena> arenas_;
};

} // namespace r2run::sim
