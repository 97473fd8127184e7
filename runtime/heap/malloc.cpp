// The C allocation functions, which `new` also uses. newlib calls the ones that end in _r.

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <r2/detail/frame_memory.hpp>
#include <r2/memory.hpp>
#include <r2/panic.hpp>

#include "kernel_heap.hpp"
#include "program_heap.hpp"

using r2::detail::Heap;
using r2::detail::KernelHeap;

namespace {

constexpr std::size_t growth_step = 256 * 1024;

constinit Heap heap;
constinit bool growth_forbidden = false;

// Adds memory that may serve `size` bytes: first the frame's, then the kernel's.
[[gnu::cold]] bool grow(std::size_t size) {
    if (!heap.has_regions()) {
        r2::detail::program_heap();
        return true;
    }
    if (!growth_forbidden && size <= Heap::max_size) {
        r2::memory::trim();
        const std::size_t needed = size + Heap::region_overhead;
        for (std::size_t step = growth_step; step != 0; step /= 4) {
            const std::size_t amount = std::max(needed, step);
            if (std::byte* block = KernelHeap::allocate(amount)) {
                heap.add_region({block, amount});
                return true;
            }
        }
    }
    errno = ENOMEM;
    return false;
}

void require_live(void* pointer) {
    if (!Heap::is_live(pointer)) {
        r2::panic("double free");
    }
}

} // namespace

Heap& r2::detail::program_heap() noexcept {
    if (!heap.has_regions()) {
        heap.add_region(frame_heap());
    }
    return heap;
}

void r2::memory::allow_growth(bool allowed) noexcept {
    growth_forbidden = !allowed;
}

void r2::memory::trim() noexcept {
    while (std::byte* block = heap.take_empty_region().data()) {
        KernelHeap::free(block);
    }
}

extern "C" {

void* malloc(std::size_t size) noexcept {
    void* pointer = nullptr;
    while ((pointer = heap.allocate(size)) == nullptr && grow(size)) {
    }
    return pointer;
}

void free(void* pointer) noexcept {
    if (pointer != nullptr) {
        require_live(pointer);
        heap.deallocate(pointer);
    }
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    std::size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return nullptr;
    }
    void* pointer = malloc(total);
    return pointer != nullptr ? std::memset(pointer, 0, total) : nullptr;
}

void* realloc(void* pointer, std::size_t size) noexcept {
    if (pointer == nullptr) {
        return malloc(size);
    }
    require_live(pointer);
    if (heap.resize(pointer, size)) {
        return pointer;
    }
    void* moved = malloc(size);
    if (moved != nullptr) {
        std::memcpy(moved, pointer, Heap::usable_size(pointer));
        heap.deallocate(pointer);
    }
    return moved;
}

void* memalign(std::size_t boundary, std::size_t size) {
    if (!std::has_single_bit(boundary)) {
        errno = EINVAL;
        return nullptr;
    }
    void* pointer = nullptr;
    while ((pointer = heap.allocate_aligned(size, boundary)) == nullptr &&
           grow(Heap::aligned_request(size, boundary))) {
    }
    return pointer;
}

void* aligned_alloc(std::size_t boundary, std::size_t size) {
    return memalign(boundary, size);
}

int posix_memalign(void** result, std::size_t boundary, std::size_t size) {
    if (boundary < sizeof(void*)) {
        return EINVAL;
    }
    void* pointer = memalign(boundary, size);
    if (pointer == nullptr) {
        return errno;
    }
    *result = pointer;
    return 0;
}

std::size_t malloc_usable_size(void* pointer) {
    return pointer != nullptr ? Heap::usable_size(pointer) : 0;
}

void* _malloc_r(_reent* /*thread*/, std::size_t size) noexcept {
    return malloc(size);
}

void _free_r(_reent* /*thread*/, void* pointer) noexcept {
    free(pointer);
}

void* _calloc_r(_reent* /*thread*/, std::size_t count, std::size_t size) noexcept {
    return calloc(count, size);
}

void* _realloc_r(_reent* /*thread*/, void* pointer, std::size_t size) noexcept {
    return realloc(pointer, size);
}

void* _memalign_r(_reent* /*thread*/, std::size_t boundary, std::size_t size) {
    return memalign(boundary, size);
}

std::size_t _malloc_usable_size_r(_reent* /*thread*/, void* pointer) {
    return malloc_usable_size(pointer);
}

} // extern "C"
