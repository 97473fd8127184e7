#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <r2/memory.hpp>

namespace r2::detail {

/// An allocator over regions of memory that it is given. It makes no syscall, so it also runs on the host.
///
/// Free blocks lie in bins by size, and a bitmap names the first bin that is sure to fit (as in TLSF:
/// Masmano et al., 2004). Boundary tags merge neighbours. In front of that, a few freed blocks of each small
/// size are kept unmerged for reuse. No step depends on the number of live blocks.
class Heap {
public:
    static constexpr std::size_t alignment = 16;
    static constexpr std::size_t max_size = std::size_t{1} << 30;
    /// A region of `size + region_overhead` bytes can serve a request for `size`.
    static constexpr std::size_t region_overhead = 96;

    /// `memory` needs no alignment, and must be longer than `region_overhead` and shorter than 2 GiB.
    void add_region(std::span<std::byte> memory) noexcept;

    /// Forgets one region that holds no live block, and returns it. The first region is never given up.
    [[nodiscard]] std::span<std::byte> take_empty_region() noexcept;

    [[nodiscard]] bool has_regions() const noexcept { return regions_ != nullptr; }

    /// Null if no free block is large enough.
    [[nodiscard]] void* allocate(std::size_t size) noexcept {
        if (size > max_cached - header_size) {
            return allocate_from_bins(size);
        }
        const std::size_t needed = block_size_for(size);
        Cache& cache = caches_[needed / alignment];
        Block* block = cache.newest;
        if (block == nullptr) {
            return allocate_from_bins(size);
        }
        cache.newest = block->next;
        --cache.length;
        block->tag &= ~is_cached;
        return block->payload();
    }

    /// `boundary` is a power of two.
    [[nodiscard]] void* allocate_aligned(std::size_t size, std::size_t boundary) noexcept;

    /// The plain request that `allocate_aligned` needs room for. Above `max_size` if either argument is.
    [[nodiscard]] static constexpr std::size_t aligned_request(std::size_t size,
                                                               std::size_t boundary) noexcept {
        return size > max_size || boundary > max_size ? max_size + 1
                                                      : block_size_for(size) + boundary + min_block;
    }

    /// Whether `pointer`, which this heap once returned, is still allocated. Catches most double frees.
    [[nodiscard]] static bool is_live(void* pointer) noexcept {
        return (Block::of(pointer)->tag & (is_free | is_cached)) == 0;
    }

    void deallocate(void* pointer) noexcept {
        Block* block = Block::of(pointer);
        const std::size_t size = block->size();
        // A block that is only ever reused in place would keep the free space beside it in pieces for good.
        if (size > max_cached || (block->tag & follows_free) != 0 ||
            caches_[size / alignment].length == cache_depth) {
            release(block);
            return;
        }
        Cache& cache = caches_[size / alignment];
        block->tag |= is_cached;
        block->next = cache.newest;
        cache.newest = block;
        ++cache.length;
    }

    /// Changes the size of a block without moving it, if its neighbour leaves room.
    [[nodiscard]] bool resize(void* pointer, std::size_t size) noexcept;

    [[nodiscard]] static std::size_t usable_size(void* pointer) noexcept {
        return Block::of(pointer)->size() - header_size;
    }

    /// Walks every block.
    [[nodiscard]] memory::HeapStats stats() noexcept;

    /// Walks every block, and reports whether their tags agree.
    [[nodiscard]] bool is_intact() const noexcept;

private:
    static constexpr std::size_t header_size = sizeof(std::size_t);
    static constexpr std::size_t min_block = 32; // the tag, two links and the size at the end
    static constexpr std::size_t max_cached = 1040;
    static constexpr std::size_t cache_depth = 16;
    static constexpr std::size_t bin_count = 128;

    // Sizes are multiples of the alignment, which leaves the low bits of a tag for these.
    static constexpr std::size_t is_free = 1;
    static constexpr std::size_t follows_free = 2;
    static constexpr std::size_t is_cached = 4;

    /// Only `tag` exists while the block is live. A free block also ends with its size.
    struct [[gnu::may_alias]] Block {
        std::size_t tag;
        Block* next;
        Block* previous;

        static Block* of(void* payload) noexcept {
            return reinterpret_cast<Block*>(static_cast<std::byte*>(payload) - header_size);
        }
        std::byte* bytes() noexcept { return reinterpret_cast<std::byte*>(this); }
        void* payload() noexcept { return bytes() + header_size; }
        [[nodiscard]] std::size_t size() const noexcept { return tag & ~(alignment - 1); }
        Block* at(std::size_t offset) noexcept { return reinterpret_cast<Block*>(bytes() + offset); }
        Block* after() noexcept { return at(size()); }
        std::size_t& size_before() noexcept { return of(this)->tag; }
        Block* before() noexcept { return reinterpret_cast<Block*>(bytes() - size_before()); }
    };

    /// Stands before the first block. A live block of size 0 stands after the last.
    struct Region {
        std::span<std::byte> memory;
        Region* older;

        Block* first() noexcept { return reinterpret_cast<Block*>(this + 1); }
    };
    static_assert((sizeof(Region) + header_size) % alignment == 0);

    struct Cache {
        Block* newest = nullptr;
        std::size_t length = 0;
    };

    static constexpr std::size_t block_size_for(std::size_t size) noexcept {
        const std::size_t rounded = (size + header_size + alignment - 1) & ~(alignment - 1);
        return rounded < min_block ? min_block : rounded;
    }

    static std::size_t bin_of(std::size_t size) noexcept;
    void* allocate_from_bins(std::size_t size) noexcept;
    [[nodiscard]] Block* find_quickly(std::size_t size) const noexcept;
    void unlink(Block* block) noexcept;
    void release(Block* block) noexcept;
    void release_caches() noexcept;
    void keep_front(Block* block, std::size_t size) noexcept;

    std::array<Cache, max_cached / alignment + 1> caches_{};
    std::array<Block*, bin_count> bins_{};
    std::array<std::uint64_t, bin_count / 64> occupied_{};
    Region* regions_ = nullptr;
};

} // namespace r2::detail
