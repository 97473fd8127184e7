#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host_folder.hpp"
#include "options.hpp"
#include "sim/abi.hpp"
#include "sim/fs/fat_volume.hpp"
#include "sim/fs/read_only_volume.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// At most one of the two volumes exists; the root has neither.
struct Mount {
    std::string path;
    abi::FsType type;
    abi::FsFormat format;
    std::unique_ptr<FatVolume> fat{};
    std::unique_ptr<ReadOnlyVolume> read_only{};
    std::optional<HostFolder> folder{}; ///< Where the FAT volume came from.
};

/// Where a path leads before any directory has been searched.
struct Place {
    const Mount* mount;
    FatVolume::Cluster start; ///< On a FAT volume, the directory in which `rest` starts.
    std::string rest;
};

/// The mounts and the one working directory of the whole machine.
class MountTable {
public:
    /// Throws std::runtime_error if a folder does not fit, or this level lacks its mount.
    MountTable(const Profile& profile, const Options& options);

    [[nodiscard]] std::span<const Mount> mounts() const { return mounts_; }
    [[nodiscard]] const Mount& floppy() const { return mounts_.at(1); }

    [[nodiscard]] Place locate(std::string_view path) const;

    [[nodiscard]] const std::string& working_path() const { return working_path_; }
    [[nodiscard]] FatVolume::Cluster working_cluster() const { return working_cluster_; }
    Result<void> set_working_directory(std::string_view path, FatVolume::Cluster cluster);

    /// Stores what programs have changed in the host's folders. Reports what it cannot, and then returns
    /// false.
    [[nodiscard]] bool write_back(HostFolder::Run run);

private:
    void mount_fat(Mount mount, const FatVolume::Geometry& geometry,
                   const std::optional<std::filesystem::path>& folder);

    Profile profile_;
    std::vector<Mount> mounts_;
    std::string working_path_ = "/";
    FatVolume::Cluster working_cluster_ = FatVolume::root;
};

} // namespace r2run::sim
