#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/abi.hpp"
#include "sim/fs/fat_volume.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// The kernel's way with a FAT volume, defects included. Paths start at one directory.
class FatDriver {
public:
    using Cluster = FatVolume::Cluster;

    FatDriver(const Profile& profile, FatVolume& volume, Cluster start)
        : profile_(&profile), volume_(&volume), start_(start) {}

    /// The slots that lookups and listings reach.
    [[nodiscard]] std::span<FatVolume::Slot> visible_slots(Cluster directory) const;

    /// Fails with invalid_input if the path names a file.
    [[nodiscard]] Result<Cluster> find_directory(std::string_view path) const;

    /// Null if it is missing or a directory.
    [[nodiscard]] const FatVolume::Entry* find_file(std::string_view path) const;

    Result<void> replace(std::string_view path, std::span<const std::byte> data);
    Result<std::size_t> write_at(std::string_view path, std::uint64_t offset,
                                 std::span<const std::byte> data);
    Result<void> rename(std::string_view path, std::string_view new_name);
    Result<void> delete_file(std::string_view path);
    Result<void> delete_directory(std::string_view path);
    Result<void> make_directory(std::string_view parent, std::string_view name);

    /// Counts as the kernel does: free clusters are orphans, and free slots are invalid.
    [[nodiscard]] abi::FsckReport check() const;

private:
    struct Name {
        Cluster directory;
        ShortName name;
    };

    /// Without `takes_paths`, slashes are part of the name. Empty if a directory on the way is missing.
    [[nodiscard]] std::optional<Name> resolve(std::string_view path, bool takes_paths) const;

    /// Each is null if there is no such slot.
    [[nodiscard]] FatVolume::Slot* find(const std::optional<Name>& name) const;
    [[nodiscard]] FatVolume::Slot* first_with_base(const Name& name) const;
    [[nodiscard]] FatVolume::Slot* slot_for_new_file(Cluster directory) const;

    const Profile* profile_;
    FatVolume* volume_;
    Cluster start_;
};

} // namespace r2run::sim
