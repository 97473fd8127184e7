#pragma once

#include <span>

#include "host_folder.hpp"

namespace r2run::qemu {

/// Formats a 1.44 MB FAT12 image and fills it, each directory in name order. Refuses what does not fit.
[[nodiscard]] Bytes make_floppy(const FileTree& files);

/// Reads an image that make_floppy(before) made and a kernel has since written to.
///
/// The level 1 kernel can damage the allocation table. An entry that cannot be read whole is reported, and
/// keeps what it had in `before`.
[[nodiscard]] FileTree read_floppy(std::span<const std::byte> image, const FileTree& before);

} // namespace r2run::qemu
