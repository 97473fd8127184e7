#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "posix.hpp"
#include "sim/abi.hpp"

namespace r2run::sim {

inline constexpr std::uint64_t page_size = 4096;

/// r2's addresses are the host process's own.
[[nodiscard]] inline std::span<std::byte> at(std::uint64_t address, std::size_t size) {
    return {reinterpret_cast<std::byte*>(address), size};
}

[[nodiscard]] inline std::uint64_t address_of(const void* pointer) {
    return reinterpret_cast<std::uint64_t>(pointer);
}

/// r2's memory map, at its real addresses. Programs share all of it but the frame that holds their image.
class AddressSpace {
public:
    static constexpr std::size_t frame_size = abi::regions::image.size();
    static constexpr std::size_t frames = abi::max_tasks;
    static constexpr std::uint64_t ram_size = std::uint64_t{256} << 20;
    static constexpr std::size_t heap_extension_size = ram_size / 8;

    /// What differs between programs.
    struct View {
        std::size_t frame = 0;
        std::optional<std::uint64_t> guard_page; ///< Catches a stack overflow; r2 itself has none.
        bool sees_vram = false;

        bool operator==(const View&) const = default;
    };

    AddressSpace();
    AddressSpace(const AddressSpace&) = delete;
    AddressSpace(AddressSpace&&) = delete;
    AddressSpace& operator=(const AddressSpace&) = delete;
    AddressSpace& operator=(AddressSpace&&) = delete;
    ~AddressSpace();

    /// Costs nothing if the view is in place already.
    void activate(const View& view);

    void map_heap_extension();

    /// How many bytes are mapped from this address on, in the active view.
    [[nodiscard]] std::size_t mapped_from(std::uint64_t address) const;

    /// Memory for the kernel to use until the next activate(), even the guard page.
    /// Throws CallFault unless all of it is mapped.
    [[nodiscard]] std::span<std::byte> reach(std::uint64_t address, std::size_t size);

    /// The same, as the program in another frame sees it.
    [[nodiscard]] std::span<std::byte> reach_in(std::size_t frame, std::uint64_t address, std::size_t size);

    [[nodiscard]] std::span<const std::byte> vram() const { return backing_.subspan(vram_offset); }

private:
    static constexpr std::size_t vram_offset = frames * frame_size;

    void reserve(std::uint64_t start, std::uint64_t end);
    void show(const abi::Region& region, std::size_t offset, bool visible);
    void move_guard(std::optional<std::uint64_t> page);

    Fd file_; ///< Every frame, then the video memory.
    std::span<std::byte> backing_;
    std::vector<std::span<std::byte>> mappings_;
    View active_;
    bool has_heap_extension_ = false;
};

} // namespace r2run::sim
