#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "elf_image.hpp"
#include "sim/machine/context.hpp"

namespace r2run::sim {

/// Reads a word of the program's memory, if the address is mapped.
using WordReader = std::function<std::optional<std::uint64_t>(std::uint64_t address)>;

/// The call stack, one indented line a frame, with as much of function, file and line as the ELF tells.
[[nodiscard]] std::string backtrace(const ElfImage& image, const Registers& registers,
                                    const WordReader& read);

} // namespace r2run::sim
