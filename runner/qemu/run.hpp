#pragma once

#include "elf_image.hpp"
#include "input_script.hpp"
#include "options.hpp"

namespace r2run::qemu {

/// Runs the program on the kernel that `options.kernel` names, and returns r2run's exit code.
[[nodiscard]] int run(const Options& options, const ElfImage& image, InputScript& script);

} // namespace r2run::qemu
