// The kernel leaves argc, argv and the strings at the top of its stack, but not always: an empty command
// line leaves nothing, and on level 1 some launches find stale memory there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace r2::detail {

/// What lies between the initial stack pointer and the top of that stack, which ends on a page boundary.
inline std::span<const std::byte> kernel_frame(const std::byte* stack_pointer) {
    constexpr std::uintptr_t page_size = 4096;
    return {stack_pointer, -reinterpret_cast<std::uintptr_t>(stack_pointer) % page_size};
}

/// Copies the frame to `copy`, which is as large, and returns the null-terminated argv there.
/// Returns nothing unless the frame is well formed.
inline std::span<char*> copy_arguments(std::span<const std::byte> frame, char** copy) {
    const std::size_t words = frame.size() / sizeof(char*);
    if (words < 2) {
        return {};
    }
    std::memcpy(static_cast<void*>(copy), frame.data(), frame.size());

    const auto count = reinterpret_cast<std::uintptr_t>(copy[0]);
    if (count > words - 2 || copy[count + 1] != nullptr) {
        return {};
    }
    char* const text = reinterpret_cast<char*>(copy);
    const std::size_t first_string = (count + 2) * sizeof(char*);
    const std::span arguments{copy + 1, count};
    for (char*& argument : arguments) {
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(argument) - reinterpret_cast<std::uintptr_t>(frame.data());
        std::size_t end = offset;
        while (end < frame.size() && text[end] != '\0') {
            ++end;
        }
        if (offset < first_string || end >= frame.size()) {
            return {};
        }
        argument = text + offset;
    }
    return arguments;
}

} // namespace r2::detail
