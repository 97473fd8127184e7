#include "sim/fs/mount_table.hpp"

#include <ranges>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "sim/fs/path.hpp"

namespace r2run::sim {

using abi::FsFormat;
using abi::FsType;

MountTable::MountTable(const Profile& profile, const Options& options) : profile_(profile) {
    if (options.archive && !profile.has_archive) {
        throw std::runtime_error("--archive needs --abi 2 or 3");
    }
    if (options.ramdisk && !profile.has_ramdisk) {
        throw std::runtime_error("--ramdisk needs --abi 3");
    }

    mounts_.push_back({.path = "/", .type = FsType::root, .format = FsFormat::none});
    mount_fat({.path = "/mnt/fat", .type = FsType::fat12, .format = FsFormat::fat12}, FatVolume::floppy,
              options.floppy);
    mounts_.push_back({.path = "/mnt/iso",
                       .type = FsType::iso9660,
                       .format = FsFormat::iso9660,
                       .read_only = std::make_unique<ReadOnlyVolume>(options.cd)});
    if (options.archive) {
        mounts_.push_back({.path = std::string(profile.archive_path),
                           .type = FsType::tar,
                           .format = FsFormat::tar,
                           .read_only = std::make_unique<ReadOnlyVolume>(options.archive)});
    }
    if (profile.has_ramdisk) {
        mount_fat({.path = "/mnt/tmp", .type = FsType::ram_disk, .format = FsFormat::fat16},
                  FatVolume::ramdisk, options.ramdisk);
    }
}

void MountTable::mount_fat(Mount mount, const FatVolume::Geometry& geometry,
                           const std::optional<std::filesystem::path>& folder) {
    if (folder) {
        mount.folder.emplace(*folder, geometry.clusters * geometry.cluster_size);
    }
    try {
        const FileTree nothing;
        mount.fat = std::make_unique<FatVolume>(geometry, mount.folder ? mount.folder->files() : nothing);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", folder.value_or("").string(), error.what()));
    }
    mounts_.push_back(std::move(mount));
}

Place MountTable::locate(std::string_view path) const {
    const std::string whole = profile_.normalises_paths ? normalise(working_path_, path) : std::string(path);
    const std::string key = (profile_.mount_names_ignore_case ? to_lower(whole) : whole) + '/';
    for (const Mount& mount : mounts_ | std::views::drop(1)) {
        if (key.starts_with(mount.path + '/')) {
            const std::size_t prefix = std::min(whole.size(), mount.path.size() + 1);
            return {.mount = &mount, .start = FatVolume::root, .rest = whole.substr(prefix)};
        }
    }
    return {.mount = profile_.normalises_paths ? &mounts_.front() : &floppy(),
            .start = working_cluster_,
            .rest = whole};
}

Result<void> MountTable::set_working_directory(std::string_view path, FatVolume::Cluster cluster) {
    constexpr std::size_t longest = sizeof abi::SysInfo::system_path;
    std::string stored =
        profile_.normalises_paths ? normalise(working_path_, path) : std::string(path.substr(0, longest));
    if (stored.size() > longest) {
        return fail(Error::invalid_input);
    }
    working_path_ = std::move(stored);
    working_cluster_ = cluster;
    return {};
}

bool MountTable::write_back(HostFolder::Run run) {
    bool is_whole = true;
    for (Mount& mount : mounts_) {
        try {
            if (mount.folder) {
                mount.folder->write_back(mount.fat->files(), run);
            }
        } catch (const std::runtime_error& error) {
            report(error.what());
            is_whole = false;
        }
    }
    return is_whole;
}

} // namespace r2run::sim
