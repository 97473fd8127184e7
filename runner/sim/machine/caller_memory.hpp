#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <r2/abi/kernel/handlers.hpp>

#include "posix.hpp"
#include "sim/abi.hpp"
#include "sim/machine/address_space.hpp"
#include "sim/machine/user_heap.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// The kernel's pointer checks. A buffer that passes them but runs into unmapped memory throws CallFault.
class CallerMemory final : public abi::kernel::Memory {
public:
    CallerMemory(const Profile& profile, AddressSpace& memory, const UserHeap& heap)
        : profile_(profile), memory_(&memory), heap_(&heap) {}

    [[nodiscard]] bool accepts(Word address, std::size_t size = 1) const;

    /// For a buffer whose size only the handler knows. Fails with invalid_input.
    [[nodiscard]] Result<std::span<std::byte>> buffer(abi::kernel::UserAddress address, std::size_t size);

    std::optional<std::byte*> resolve(const abi::kernel::Access& access) override;
    std::optional<std::string_view> resolve_string(const abi::kernel::Access& access) override;

private:
    Profile profile_;
    AddressSpace* memory_;
    const UserHeap* heap_;
    Bytes kernel_memory_ = Bytes(page_size); ///< Stands in for whatever an unchecked pointer hits.
};

} // namespace r2run::sim
