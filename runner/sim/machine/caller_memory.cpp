#include "sim/machine/caller_memory.hpp"

#include <algorithm>

namespace r2run::sim {

namespace regions = abi::regions;

bool CallerMemory::accepts(Word address, std::size_t size) const {
    const Word start = profile_.accepts_low_stacks ? regions::low_stacks.start : regions::image.start;
    const Word end = regions::stacks.end;
    if (!profile_.checks_whole_range) {
        return address >= start && address <= end;
    }
    return (address >= start && address < end && size <= end - address) || heap_->contains(address, size);
}

Result<std::span<std::byte>> CallerMemory::buffer(abi::kernel::UserAddress address, std::size_t size) {
    if (!accepts(address.value, size)) {
        return fail(Error::invalid_input);
    }
    return memory_->reach(address.value, size);
}

std::optional<std::byte*> CallerMemory::resolve(const abi::kernel::Access& access) {
    if (access.checked || profile_.checks_whole_range) {
        const auto bytes = buffer({access.address}, access.size);
        return bytes ? std::optional(bytes->data()) : std::nullopt;
    }
    const bool hits_kernel =
        access.address < regions::low_stacks.start && access.size <= kernel_memory_.size();
    return hits_kernel ? kernel_memory_.data() : memory_->reach(access.address, access.size).data();
}

std::optional<std::string_view> CallerMemory::resolve_string(const abi::kernel::Access& access) {
    // The spec's limit is what is safe to pass. The kernel reads at least this far before it cuts.
    constexpr std::size_t path_limit = 64;
    if (!accepts(access.address)) {
        return std::nullopt;
    }
    const std::size_t size =
        std::min(std::max(access.size, path_limit), memory_->mapped_from(access.address));
    const std::string_view text = as_text(memory_->reach(access.address, size));
    return text.substr(0, text.find('\0'));
}

} // namespace r2run::sim
