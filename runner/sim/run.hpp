#pragma once

#include "elf_image.hpp"
#include "input_script.hpp"
#include "options.hpp"

namespace r2run::sim {

/// Runs the program on the simulated kernel until it ends, and returns r2run's exit code.
/// Throws std::runtime_error if the options cannot be honoured. A host process can do this only once.
[[nodiscard]] int run(const Options& options, const ElfImage& program, InputScript& script);

} // namespace r2run::sim
