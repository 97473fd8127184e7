#pragma once

#include "elf_image.hpp"
#include "host_folder.hpp"
#include "options.hpp"
#include "qemu/process.hpp"

/// The disks that the machine starts with.
namespace r2run::qemu {

/// The program, with its harness switched on, and the script that makes the kernel start it.
[[nodiscard]] FileTree boot_files(const Options& options, const ElfImage& image);

/// A floppy to use without r2run: the --floppy folder, the program, and a script that starts it unless the
/// folder has its own.
[[nodiscard]] Bytes make_bootable_floppy(const Options& options, const ElfImage& image);

/// Opens the kernel's image, refusing a file that is not a CD.
[[nodiscard]] Fd open_boot_cd(const std::filesystem::path& path);

[[nodiscard]] MemoryFile make_cd(const std::filesystem::path& folder);

} // namespace r2run::qemu
