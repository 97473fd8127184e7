#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <r2/result.hpp>

/// The heap behind `new` and `malloc`, and the kernel's heap, which all programs share.
namespace r2::memory {

/// This program's heap. All but `live_blocks` are in bytes.
struct HeapStats {
    std::size_t capacity = 0;
    /// The part of `capacity` that came from the kernel's heap.
    std::size_t borrowed = 0;
    /// Includes each block's 8-byte tag and its rounding.
    std::size_t used = 0;
    std::size_t free = 0;
    /// The largest request that succeeds without growing.
    std::size_t largest_free = 0;
    std::size_t live_blocks = 0;
};

/// Walks the heap, so its cost grows with the number of blocks.
[[nodiscard]] HeapStats heap_stats() noexcept;

/// False if something has overwritten the heap's own records, as a write past the end of a block does.
[[nodiscard]] bool heap_is_intact() noexcept;

/// Whether the heap grows into the kernel's once the program's own 2 MiB are full. It does by default.
void allow_growth(bool allowed) noexcept;

/// Returns unused borrowed memory to the kernel now. Otherwise that waits until the heap next grows, or exit.
void trim() noexcept;

/// A zeroed, 8-byte aligned block of the kernel's heap, at the same address in every program.
///
/// It is freed by its destructor or, failing that, at exit. ABI level 1 refuses it in syscalls.
class KernelBlock {
public:
    /// Owns nothing.
    KernelBlock() = default;

    /// Fails with `std::errc::not_enough_memory`.
    [[nodiscard]] static Result<KernelBlock> allocate(std::size_t size) noexcept;

    KernelBlock(KernelBlock&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    KernelBlock& operator=(KernelBlock other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~KernelBlock();

    /// Keeps the contents and zeroes what is added. The block may move; on failure it is unchanged.
    [[nodiscard]] Result<> resize(std::size_t size) noexcept;

    [[nodiscard]] std::span<std::byte> bytes() noexcept { return bytes_; }
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_; }
    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

private:
    std::span<std::byte> bytes_;
};

/// The machine's memory. Sizes are in bytes.
struct Report {
    /// What the program in one scheduler slot holds of the kernel's heap.
    struct Owner {
        std::size_t slot = 0;
        /// The low 8 bits of its process id.
        std::uint8_t task = 0;
        std::uint64_t heap_used = 0;
    };

    std::uint64_t total_ram = 0;
    std::uint64_t heap_size = 0;
    std::uint64_t heap_used = 0;
    std::uint64_t heap_free = 0;
    std::uint64_t heap_largest_free = 0;
    std::uint64_t heap_blocks = 0;
    std::uint64_t heap_free_blocks = 0;
    /// Allocated, but not by a program.
    std::uint64_t heap_unowned = 0;
    /// The private memory of each program.
    std::uint64_t frame_size = 0;
    std::uint64_t slots = 0;
    /// One for each slot in use.
    std::vector<Owner> owners;
};

/// Needs ABI level 2.
[[nodiscard]] Result<Report> report();

} // namespace r2::memory
