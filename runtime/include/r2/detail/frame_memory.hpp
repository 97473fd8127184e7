#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <r2/abi.hpp>

// From the linker script.
extern "C" std::byte __r2_heap_start[];
extern "C" std::byte __r2_heap_end[];

namespace r2::detail {

/// The part of the program's own 2 MiB that the heap manages.
inline std::span<std::byte> frame_heap() noexcept {
    return {__r2_heap_start, __r2_heap_end};
}

/// Calls `syscall` with the contents of `buffer` at an address that the kernel accepts.
///
/// Level 1 refuses its own heap, and a program has memory there only because its frame is full. So the buffer
/// trades places with the start of the frame's heap for the length of the call. `syscall` must therefore
/// touch nothing else that is on the heap.
template <typename Syscall>
auto with_accepted_buffer(std::span<std::byte> buffer, Syscall syscall) noexcept
    -> decltype(syscall(buffer)) {
    if (abi::accepts(buffer.data(), buffer.size()) || buffer.size() > frame_heap().size()) {
        return syscall(buffer);
    }
    const std::span<std::byte> window = frame_heap().first(buffer.size());
    std::swap_ranges(buffer.begin(), buffer.end(), window.begin());
    auto result = syscall(window);
    std::swap_ranges(buffer.begin(), buffer.end(), window.begin());
    return result;
}

} // namespace r2::detail
