#pragma once

#include <memory>

#include <r2/abi/kernel/handlers.hpp>

#include "sim/system.hpp"

namespace r2run::sim {

/// A handler for every call in the spec. One that is added there does not build until it has one here.
[[nodiscard]] std::unique_ptr<abi::kernel::Handlers> make_handlers(System& system);

/// The kernel is laxer about some arguments than the spec's selectors. This gives the registers that select,
/// in the spec, what the kernel does with the given ones.
[[nodiscard]] abi::kernel::Registers as_kernel_reads(abi::kernel::Registers registers, const System& system);

} // namespace r2run::sim
