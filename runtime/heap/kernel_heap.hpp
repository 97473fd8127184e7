#pragma once

#include <cstddef>
#include <limits>
#include <new>

#include <r2/abi.hpp>

namespace r2::detail {

/// Blocks of the kernel's heap, kept on a list because level 1 does not reclaim them at exit.
class KernelHeap {
public:
    /// Zeroed and 8-byte aligned, or null.
    static std::byte* allocate(std::size_t size) noexcept {
        return size > max_size ? nullptr : adopt(abi::malloc(sizeof(Header) + size).value_or(nullptr));
    }

    /// Null leaves the block as it was. What is added is not zeroed.
    static std::byte* reallocate(std::byte* block, std::size_t size) noexcept {
        if (size > max_size) {
            return nullptr;
        }
        void* old = forget(block);
        const auto resized = abi::unsafe_realloc(old, sizeof(Header) + size);
        std::byte* kept = adopt(resized.value_or(old));
        return resized ? kept : nullptr;
    }

    static void free(std::byte* block) noexcept { abi::unsafe_free(forget(block)); }

    /// For the very end of the program.
    static void free_all() noexcept {
        while (Header* header = newest_) {
            newest_ = header->older;
            abi::unsafe_free(header);
        }
    }

private:
    struct Header {
        Header* older;
        Header** incoming;
    };

    static constexpr std::size_t max_size = std::numeric_limits<std::size_t>::max() - sizeof(Header);

    static std::byte* adopt(void* memory) noexcept {
        if (memory == nullptr) {
            return nullptr;
        }
        auto* header = new (memory) Header{newest_, &newest_};
        if (header->older != nullptr) {
            header->older->incoming = &header->older;
        }
        newest_ = header;
        return reinterpret_cast<std::byte*>(header + 1);
    }

    static void* forget(std::byte* block) noexcept {
        Header* header = reinterpret_cast<Header*>(block) - 1;
        *header->incoming = header->older;
        if (header->older != nullptr) {
            header->older->incoming = header->incoming;
        }
        return header;
    }

    static inline constinit Header* newest_ = nullptr;
};

} // namespace r2::detail
