#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "options.hpp"
#include "sim/abi.hpp"
#include "sim/fs/fat_driver.hpp"
#include "sim/fs/mount_table.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// A file that has been found. It stays valid until its volume changes.
class File {
public:
    explicit File(const FatVolume::Entry& entry) : source_(&entry) {}
    explicit File(const ReadOnlyVolume::Node& node) : source_(&node) {}

    [[nodiscard]] bool is_on_fat() const { return source_.index() == 0; }
    [[nodiscard]] std::uint64_t size() const;

    /// Returns the count read, which is short at the end of the file.
    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<std::byte> buffer) const;
    [[nodiscard]] Bytes read_all() const;

private:
    std::variant<const FatVolume::Entry*, const ReadOnlyVolume::Node*> source_;
};

/// The file calls across all mounts: each finds the volume that a path leads to, and goes on there.
class FileSystem {
public:
    FileSystem(const Profile& profile, const Options& options)
        : profile_(profile), table_(profile, options) {}

    [[nodiscard]] MountTable& table() { return table_; }

    [[nodiscard]] Result<File> open(std::string_view path) const;

    /// Looks where this level's loader looks. The name has its extension already.
    [[nodiscard]] std::optional<File> find_program(std::string_view name) const;

    Result<void> replace(std::string_view path, std::span<const std::byte> data);
    Result<std::size_t> write_at(std::string_view path, std::uint64_t offset,
                                 std::span<const std::byte> data);
    Result<void> rename(std::string_view path, std::string_view new_name);
    Result<void> delete_file(std::string_view path);
    Result<void> delete_directory(std::string_view path);
    Result<void> make_directory(std::string_view parent, std::string_view name);
    Result<void> change_directory(std::string_view path);

    /// Returns the count of entries filled in.
    [[nodiscard]] Result<std::size_t> list(std::string_view path, std::span<abi::VfsDirEntry> entries) const;
    /// Zeroes the entries that it does not need.
    [[nodiscard]] Result<void> list(FatVolume::Cluster directory, std::span<abi::FatEntry> entries) const;

    [[nodiscard]] Result<abi::FsStat> stat(std::string_view path) const;
    [[nodiscard]] abi::FsckReport check_floppy() const;

private:
    [[nodiscard]] FatDriver driver(const Place& place) const {
        return {profile_, *place.mount->fat, place.start};
    }

    /// Applies a change to the FAT volume that the path leads to.
    template <class Change>
    auto change(std::string_view path, Change apply);

    /// The names in `/` or `/mnt`, which hold nothing but mounts; none for any other path.
    [[nodiscard]] std::vector<std::string_view> mount_tree(std::string_view path) const;

    Profile profile_;
    MountTable table_;
};

} // namespace r2run::sim
