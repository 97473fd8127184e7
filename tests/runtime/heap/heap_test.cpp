#include "heap/heap.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include <catch2/catch.hpp>

using r2::detail::Heap;

namespace {

struct Arena {
    explicit Arena(std::size_t size) : memory(size) { heap.add_region(memory); }

    std::vector<std::byte> memory;
    Heap heap;
};

struct Filled {
    std::byte* data;
    std::size_t size;
    std::byte value;

    void fill() const { std::fill_n(data, size, value); }
    [[nodiscard]] bool holds(std::size_t length) const {
        return std::all_of(data, data + length, [this](std::byte each) { return each == value; });
    }
};

bool is_aligned(const void* pointer, std::size_t boundary) {
    return reinterpret_cast<std::uintptr_t>(pointer) % boundary == 0;
}

} // namespace

TEST_CASE("random use never damages a live block, and everything merges again") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    Arena arena(256 * 1024);
    const std::size_t whole = arena.heap.stats().largest_free;
    const auto any_size = [&]() -> std::size_t { return random() % (2U << (random() % 13)); };
    std::vector<Filled> live;
    bool sound = true;
    int refusals = 0;

    for (int step = 0; step < 30'000; ++step) {
        const auto choice = random() % 8;
        if (choice < 4 || live.empty()) {
            const std::size_t size = any_size();
            const std::size_t boundary = choice == 0 ? std::size_t{1} << (random() % 11) : Heap::alignment;
            auto* data = static_cast<std::byte*>(arena.heap.allocate_aligned(size, boundary));
            if (data == nullptr) {
                ++refusals;
                sound &= boundary > Heap::alignment || arena.heap.stats().largest_free < size;
                continue;
            }
            sound &= is_aligned(data, std::max(boundary, Heap::alignment)) && Heap::usable_size(data) >= size;
            live.emplace_back(data, size, static_cast<std::byte>(step)).fill();
            continue;
        }
        std::swap(live[random() % live.size()], live.back());
        Filled& block = live.back();
        sound &= block.holds(block.size);
        if (choice != 4) {
            arena.heap.deallocate(block.data);
            live.pop_back();
        } else if (const std::size_t size = any_size(); arena.heap.resize(block.data, size)) {
            sound &= block.holds(std::min(size, block.size));
            block.size = size;
            block.fill();
        }
        sound &= step % 64 != 0 || arena.heap.is_intact();
    }

    CHECK(sound);
    CHECK(refusals > 0);
    CHECK(arena.heap.stats().live_blocks == live.size());
    for (const Filled& block : live) {
        arena.heap.deallocate(block.data);
    }
    CHECK(arena.heap.allocate(whole) != nullptr);
}

TEST_CASE("long churn fits in 1.6 times the memory that is live") {
    std::mt19937 random(1);
    const auto any_size = [&] { return 8 + random() % (random() % 64 == 0 ? 4096 : 128); };
    constexpr std::size_t live = 3000;
    constexpr std::size_t mean_block = 120;
    Arena arena(live * mean_block * 8 / 5);
    std::vector<void*> blocks(live);
    int refusals = 0;
    for (std::size_t step = 0; step < 1'000'000; ++step) {
        void*& block = blocks[random() % live];
        if (block != nullptr) {
            arena.heap.deallocate(block);
        }
        block = arena.heap.allocate(any_size());
        refusals += block == nullptr ? 1 : 0;
    }
    CHECK(refusals == 0);
}

TEST_CASE("a region with the stated overhead serves its request at any address") {
    for (const std::size_t size : {1U, 24U, 25U, 504U, 505U, 1000U, 65'536U, 300'001U}) {
        for (std::size_t offset = 0; offset < Heap::alignment; ++offset) {
            std::vector<std::byte> memory(offset + size + Heap::region_overhead);
            Heap heap;
            heap.add_region(std::span(memory).subspan(offset));
            CHECK(heap.allocate(size) != nullptr);
        }
    }
}

TEST_CASE("sizes that would wrap around are refused") {
    Arena arena(4096);
    void* block = arena.heap.allocate(1);
    for (std::size_t less = 0; less < 64; ++less) {
        const std::size_t size = std::numeric_limits<std::size_t>::max() - less;
        CHECK(arena.heap.allocate(size) == nullptr);
        CHECK(arena.heap.allocate_aligned(size, 64) == nullptr);
        CHECK_FALSE(arena.heap.resize(block, size));
    }
    CHECK(arena.heap.allocate_aligned(1, std::size_t{1} << 63) == nullptr);
}

TEST_CASE("a block grows in place into its free neighbour") {
    Arena arena(64 * 1024);
    void* block = arena.heap.allocate(1000);
    CHECK(arena.heap.resize(block, 30'000));
    CHECK(arena.heap.allocate(1000) != nullptr);
    CHECK_FALSE(arena.heap.resize(block, 31'000));
}

TEST_CASE("a freed block is known not to be live, whether cached or merged") {
    Arena arena(64 * 1024);
    const std::size_t size = GENERATE(8U, 2000U);
    void* first = arena.heap.allocate(size);
    void* second = arena.heap.allocate(size);
    CHECK(Heap::is_live(second));
    arena.heap.deallocate(first);
    arena.heap.deallocate(second);
    CHECK_FALSE(Heap::is_live(first));
    CHECK_FALSE(Heap::is_live(second));
}

TEST_CASE("a write past the end of a block is noticed") {
    Arena arena(4096);
    void* block = arena.heap.allocate(100);
    REQUIRE(arena.heap.allocate(100) != nullptr);
    REQUIRE(arena.heap.is_intact());
    std::memset(block, GENERATE(0x00, 0x41, 0xff), Heap::usable_size(block) + 8);
    CHECK_FALSE(arena.heap.is_intact());
}

TEST_CASE("only later regions without live blocks are given up") {
    Arena arena(1024);
    std::vector<std::byte> extra(8192);
    arena.heap.add_region(extra);
    void* block = arena.heap.allocate(4000);
    CHECK(arena.heap.stats().capacity == 1024 + 8192);
    CHECK(arena.heap.stats().borrowed == 8192);
    CHECK(arena.heap.take_empty_region().empty());

    arena.heap.deallocate(block);
    CHECK(arena.heap.take_empty_region().data() == extra.data());
    CHECK(arena.heap.take_empty_region().empty());
    CHECK(arena.heap.allocate(4000) == nullptr);
    CHECK(arena.heap.allocate(500) != nullptr);
}
