#pragma once

#include <algorithm>

#include "sim/calls/call_group.hpp"

namespace r2run::sim {

class FileCalls : public CallGroup {
public:
    using CallGroup::CallGroup;

    Result<void> read_file(std::string_view path, UserAddress buffer) override {
        if (!buffer_at(buffer, 0)) {
            return fail(Error::invalid_input);
        }
        const auto file = files().open(path);
        if (!file) {
            return fail(file.error());
        }
        const std::size_t unit = profile().reads_whole_sectors && file->is_on_fat() ? abi::sector_size : 1;
        const auto bytes = buffer_at(buffer, (file->size() + unit - 1) / unit * unit);
        if (!bytes) {
            return fail(bytes.error());
        }
        std::ranges::fill(bytes->subspan(file->read(0, *bytes)), std::byte{});
        return {};
    }

    Result<Word> read_file_at(std::string_view path, std::span<std::byte> buffer,
                              std::uint64_t offset) override {
        const auto file = files().open(path);
        return file ? Result<Word>(file->read(offset, buffer)) : fail(Error::failed);
    }

    Result<void> write_file(std::string_view path, std::span<const std::byte> sector) override {
        return files().replace(path, sector);
    }

    Result<Word> write_file_at(std::string_view path, std::span<const std::byte> buffer,
                               std::uint64_t offset) override {
        const auto count = files().write_at(path, offset, buffer);
        return count ? count : fail(Error::failed);
    }

    Result<void> rename(std::string_view old_path, std::string_view new_name) override {
        return files().rename(old_path, new_name);
    }

    Result<void> delete_file(std::string_view path) override { return files().delete_file(path); }
    Result<void> delete_dir(std::string_view path) override { return files().delete_directory(path); }
    Result<void> chdir(std::string_view path) override { return files().change_directory(path); }

    Result<void> mkdir(std::string_view parent, std::string_view name) override {
        return files().make_directory(parent, name);
    }

    Result<Word> list_dir(std::string_view path, std::span<abi::VfsDirEntry> entries) override {
        return files().list(path, entries);
    }

    Result<void> list_dir_cluster(std::uint16_t cluster, std::span<abi::FatEntry> entries) override {
        return files().list(cluster, entries);
    }

    Result<Word> list_mounts(std::span<abi::MountInfo> mounts) override {
        std::size_t count = 0;
        for (const Mount& mount : files().table().mounts()) {
            abi::MountInfo& info = mounts[count++] = {};
            info.path_len = static_cast<std::uint8_t>(put_text(info.path, mount.path));
            info.fs_type = mount.type;
        }
        return count;
    }

    Result<void> fs_stat(std::string_view path, abi::FsStat& stat) override {
        const auto volume = files().stat(path);
        if (!volume) {
            return fail(volume.error());
        }
        stat = *volume;
        return {};
    }

    Result<void> fsck(abi::FsckReport& report) override {
        report = files().check_floppy();
        return {};
    }

private:
    [[nodiscard]] FileSystem& files() const { return system().files; }
};

} // namespace r2run::sim
