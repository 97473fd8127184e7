// The functions on whole disks.

#include <r2/fs.hpp>

#include "../core/try.hpp"
#include "listing.hpp"
#include "working_directory.hpp"

namespace r2::fs {
namespace {

MountKind kind_of(abi::FsType type) {
    switch (type) {
    case abi::FsType::fat12: return MountKind::floppy;
    case abi::FsType::iso9660: return MountKind::cd;
    case abi::FsType::tar: return MountKind::archive;
    case abi::FsType::ram_disk: return MountKind::ram_disk;
    default: return MountKind::other;
    }
}

} // namespace

Result<std::vector<Mount>> mounts() {
    std::vector<Mount> all;
    for (const abi::MountInfo& mount : R2_TRY(detail::mount_table())) {
        all.push_back({std::string(mount.path_view()), kind_of(mount.fs_type), !detail::is_fat(mount)});
    }
    return all;
}

Result<Space> space(std::string_view path) {
    const detail::Found found = R2_TRY(detail::look_up(R2_TRY(detail::resolve(path))));
    const abi::FsStat volume = R2_TRY(abi::fs_stat(found.path.c_str()));
    return Space{.total = volume.total_bytes, .free = volume.free_bytes};
}

Result<CheckReport> check_floppy() {
    // Level 1 would report a missing disk as sound.
    R2_TRY(detail::read_directory(R2_TRY(detail::Path::floppy())));
    const abi::FsckReport found = R2_TRY(abi::fsck());
    CheckReport report;
    report.errors = found.errors;
    report.cross_linked_clusters = found.cross_linked;
    if (abi::has_level_2()) {
        report.orphan_clusters = found.orphan_clusters;
        report.invalid_entries = found.invalid_entries;
    }
    return report;
}

} // namespace r2::fs
