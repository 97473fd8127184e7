#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/abi.hpp"
#include "sim/machine/address_space.hpp"

/// The new_packet calls, which rewrite a request in the caller's memory. They trust the lengths in it, and
/// throw KernelFailure for one that would overrun the kernel's stack.
namespace r2run::sim {

Result<void> build_ipv4_reply(AddressSpace& memory, std::uint64_t address);
void build_echo_reply(std::span<std::byte> request);
void build_tcp_segment(AddressSpace& memory, std::uint64_t address);

} // namespace r2run::sim
