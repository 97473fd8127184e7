#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include <catch2/catch.hpp>

#include <r2/abi.hpp>
#include <r2/detail/frame_memory.hpp>
#include <r2/memory.hpp>

namespace memory = r2::memory;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

// Hides a size from the compiler, which would otherwise drop or fold the allocation.
void* allocate(std::size_t size) {
    void* (*const volatile function)(std::size_t) = std::malloc;
    return function(size);
}

struct NoGrowth {
    NoGrowth() {
        memory::trim();
        memory::allow_growth(false);
    }
    ~NoGrowth() { memory::allow_growth(true); }
};

} // namespace

TEST_CASE("the statistics follow an allocation") {
    const memory::HeapStats before = memory::heap_stats();
    void* block = allocate(1000);
    const memory::HeapStats during = memory::heap_stats();
    std::free(block);
    const memory::HeapStats after = memory::heap_stats();

    CHECK(during.live_blocks == before.live_blocks + 1);
    CHECK(during.used - before.used >= 1008);
    CHECK(during.used - before.used <= 1024);
    CHECK(after.used == before.used);
    CHECK(memory::heap_is_intact());
}

TEST_CASE("the heap grows past the frame, and gives the memory back") {
    {
        std::vector<std::uint32_t> large(3 * mebibyte / sizeof(std::uint32_t));
        std::iota(large.begin(), large.end(), 0U);
        CHECK(memory::heap_stats().borrowed >= 3 * mebibyte);
        CHECK(large.back() == large.size() - 1);
    }
    memory::trim();
    CHECK(memory::heap_stats().borrowed == 0);
    CHECK(memory::KernelBlock::allocate(3 * mebibyte).has_value());
}

TEST_CASE("exhaustion is null or bad_alloc, and the heap recovers") {
    const NoGrowth no_growth;
    errno = 0;
    CHECK(allocate(2 * mebibyte) == nullptr);
    CHECK(errno == ENOMEM);

    struct Link {
        Link* next;
    };
    Link* chain = nullptr;
    bool threw = false;
    try {
        while (true) {
            chain = new Link{chain};
        }
    } catch (const std::bad_alloc&) {
        threw = true;
    }
    const std::size_t left = memory::heap_stats().largest_free;
    while (chain != nullptr) {
        delete std::exchange(chain, chain->next);
    }
    CHECK(threw);
    CHECK(left == 0);
    CHECK(memory::heap_stats().largest_free > mebibyte / 2);
}

TEST_CASE("absurd sizes fail, and leave both heaps working") {
    for (const std::size_t size : {SIZE_MAX, SIZE_MAX - 7, SIZE_MAX / 2, std::size_t{1} << 30}) {
        CHECK(allocate(size) == nullptr);
        CHECK(std::calloc(size, 4) == nullptr);
        CHECK(std::aligned_alloc(64, size) == nullptr);
        CHECK(memory::KernelBlock::allocate(size).error() == std::errc::not_enough_memory);
    }
    CHECK(memory::KernelBlock::allocate(100).has_value());
}

TEST_CASE("realloc keeps the contents, also when it fails") {
    auto* text = static_cast<char*>(allocate(6));
    std::strcpy(text, "hello");
    for (const std::size_t size : {std::size_t{100}, 2 * mebibyte, std::size_t{6}}) {
        text = static_cast<char*>(std::realloc(text, size));
        CHECK(std::string_view(text) == "hello");
    }
    void* (*const volatile reallocate)(void*, std::size_t) = std::realloc;
    CHECK(reallocate(text, SIZE_MAX / 2) == nullptr);
    CHECK(std::string_view(text) == "hello");
    std::free(text);
}

TEST_CASE("calloc zeroes memory that was used before") {
    void* used = allocate(300);
    void* (*const volatile fill)(void*, int, std::size_t) = std::memset;
    fill(used, 0xa5, 300);
    std::free(used);
    void* (*const volatile zeroed)(std::size_t, std::size_t) = std::calloc;
    auto* block = static_cast<char*>(zeroed(100, 3));
    CHECK(std::count(block, block + 300, 0) == 300);
    std::free(block);
}

TEST_CASE("over-aligned objects are aligned, in the kernel's heap too") {
    struct alignas(4096) Page {
        std::array<char, 4096> bytes;
    };
    for (const std::size_t count : {1U, 600U}) {
        const std::vector<Page> pages(count);
        const volatile auto address = reinterpret_cast<std::uintptr_t>(pages.data());
        CHECK(address % 4096 == 0);
    }
    void* block = nullptr;
    CHECK(posix_memalign(&block, 24, 10) == EINVAL);
}

TEST_CASE("a kernel block is zeroed, keeps its contents, and is freed") {
    auto block = memory::KernelBlock::allocate(100).value();
    std::ranges::fill(block.bytes(), std::byte{7});
    REQUIRE(block.resize(10));
    REQUIRE(block.resize(3 * mebibyte));
    CHECK(std::ranges::count(block.bytes(), std::byte{7}) == 10);
    CHECK(std::ranges::count(block.bytes(), std::byte{0}) == 3 * mebibyte - 10);
    CHECK_FALSE(block.resize(900 * mebibyte));
    CHECK(block.size() == 3 * mebibyte);

    for (int round = 0; round < 20; ++round) {
        block = {};
        block = memory::KernelBlock::allocate(3 * mebibyte).value();
    }
}

TEST_CASE("a buffer on the kernel's heap reaches a syscall on every level") {
    auto block = memory::KernelBlock::allocate(4096).value();
    const auto height = r2::detail::with_accepted_buffer(block.bytes(), [](std::span<std::byte> buffer) {
        return r2::abi::kernel_font({reinterpret_cast<std::uint8_t*>(buffer.data()), buffer.size()});
    });
    CHECK(height == 16);
    CHECK(std::ranges::count(block.bytes(), std::byte{0}) < 4096);
    CHECK(memory::heap_is_intact());
}

TEST_CASE("the memory report shows a block, or is refused on level 1") {
    const auto block = memory::KernelBlock::allocate(mebibyte).value();
    const auto report = memory::report();
    if (r2::abi::level() == 1) {
        CHECK(report.error() == std::errc::function_not_supported);
        return;
    }
    CHECK(report.value().heap_used >= mebibyte);
    CHECK(report->frame_size == 2 * mebibyte);
    CHECK(std::ranges::count_if(report->owners, [](auto owner) { return owner.heap_used >= mebibyte; }) == 1);
}

TEST_CASE("memmove and memset are exact at every small size and overlap") {
    void* (*const volatile move)(void*, const void*, std::size_t) = std::memmove;
    void* (*const volatile fill)(void*, int, std::size_t) = std::memset;
    constexpr std::size_t from = 40;
    std::array<unsigned char, 200> bytes{};
    std::size_t wrong = 0;
    for (std::size_t size = 0; size <= 100; ++size) {
        for (std::size_t to = 0; to <= 2 * from; ++to) {
            std::iota(bytes.begin(), bytes.end(), 0);
            move(&bytes[to], &bytes[from], size);
            for (std::size_t at = 0; at < bytes.size(); ++at) {
                wrong += bytes[at] != (at >= to && at < to + size ? at - to + from : at) ? 1 : 0;
            }
        }
        std::iota(bytes.begin(), bytes.end(), 0);
        fill(&bytes[from], 0x1ff, size);
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            wrong += bytes[at] != (at >= from && at < from + size ? 0xff : at) ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
}
