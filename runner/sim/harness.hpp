#pragma once

#include <optional>
#include <string_view>

#include "sim/machine/address_space.hpp"
#include "sim/machine/process.hpp"

/// The simulator's side of <r2/detail/harness_protocol.hpp>. The process must be the active one; if it was
/// not built with this SDK, nothing happens.
namespace r2run::sim::harness {

/// The SDK's console translates text for the screen, and leaves word of what the program really wrote.
[[nodiscard]] std::optional<std::string_view> take_original_text(const Process& process,
                                                                 AddressSpace& memory);

/// Makes the process read r2run's standard input instead of the keyboard.
void offer_input(const Process& process, AddressSpace& memory);

/// Tells whether the process was waiting for standard input, and has now got some, or its end.
bool deliver_input(const Process& process, AddressSpace& memory);

} // namespace r2run::sim::harness
