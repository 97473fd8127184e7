#include "sim/fs/file_system.hpp"

#include <algorithm>
#include <ranges>
#include <string>

#include "sim/fs/path.hpp"

namespace r2run::sim {

std::uint64_t File::size() const {
    return is_on_fat() ? std::get<0>(source_)->data.size() : std::get<1>(source_)->size;
}

std::size_t File::read(std::uint64_t offset, std::span<std::byte> buffer) const {
    if (!is_on_fat()) {
        return ReadOnlyVolume::read(*std::get<1>(source_), offset, buffer);
    }
    const auto rest = std::span(std::get<0>(source_)->data).subspan(std::min(offset, size()));
    const std::size_t count = std::min(rest.size(), buffer.size());
    std::ranges::copy(rest.first(count), buffer.begin());
    return count;
}

Bytes File::read_all() const {
    Bytes bytes(size());
    bytes.resize(read(0, bytes));
    return bytes;
}

template <class Change>
auto FileSystem::change(std::string_view path, Change apply) {
    using Outcome = std::invoke_result_t<Change, FatDriver, std::string_view>;
    const Place place = table_.locate(path);
    if (!place.mount->fat) {
        return Outcome(fail(place.mount->read_only ? Error::invalid_input : Error::file_not_found));
    }
    return apply(driver(place), place.rest);
}

Result<File> FileSystem::open(std::string_view path) const {
    const Place place = table_.locate(path);
    if (place.mount->fat) {
        if (const auto* entry = driver(place).find_file(place.rest)) {
            return File(*entry);
        }
    } else if (place.mount->read_only) {
        if (const auto* node = place.mount->read_only->find(place.rest)) {
            return node->is_directory ? fail(Error::invalid_input) : Result<File>(File(*node));
        }
    }
    return fail(Error::file_not_found);
}

std::optional<File> FileSystem::find_program(std::string_view name) const {
    std::vector<std::string> directories{""};
    if (profile_.searches_for_programs && !name.starts_with('/')) {
        if (table_.locate(table_.working_path()).mount->read_only) {
            directories = {table_.working_path() + '/'};
        }
        if (profile_.has_ramdisk) {
            directories.insert(directories.begin(), "/mnt/tmp/jug/");
        }
        directories.push_back(std::string(profile_.archive_path) + "/bin/");
        directories.emplace_back("/mnt/iso/bin/");
    }
    for (const std::string& directory : directories) {
        if (const auto file = open(directory + std::string(name))) {
            return *file;
        }
    }
    return std::nullopt;
}

Result<void> FileSystem::replace(std::string_view path, std::span<const std::byte> data) {
    return change(path, [&](FatDriver fat, std::string_view rest) { return fat.replace(rest, data); });
}

Result<std::size_t> FileSystem::write_at(std::string_view path, std::uint64_t offset,
                                         std::span<const std::byte> data) {
    return change(path,
                  [&](FatDriver fat, std::string_view rest) { return fat.write_at(rest, offset, data); });
}

Result<void> FileSystem::rename(std::string_view path, std::string_view new_name) {
    std::string target(new_name);
    if (profile_.renames_exactly && new_name.contains('/')) {
        const Place place = table_.locate(new_name);
        if (place.mount != table_.locate(path).mount) {
            return fail(Error::invalid_input);
        }
        target = '/' + place.rest;
    }
    return change(path, [&](FatDriver fat, std::string_view rest) { return fat.rename(rest, target); });
}

Result<void> FileSystem::delete_file(std::string_view path) {
    return change(path, [](FatDriver fat, std::string_view rest) { return fat.delete_file(rest); });
}

Result<void> FileSystem::delete_directory(std::string_view path) {
    return change(path, [](FatDriver fat, std::string_view rest) { return fat.delete_directory(rest); });
}

Result<void> FileSystem::make_directory(std::string_view parent, std::string_view name) {
    return change(parent,
                  [&](FatDriver fat, std::string_view rest) { return fat.make_directory(rest, name); });
}

Result<void> FileSystem::change_directory(std::string_view path) {
    const Place place = table_.locate(path);
    Result<FatVolume::Cluster> cluster = fail(Error::file_not_found);
    if (place.mount->fat) {
        cluster = driver(place).find_directory(place.rest);
    } else if (place.mount->read_only) {
        if (const auto* node = place.mount->read_only->find(place.rest);
            node != nullptr && node->is_directory) {
            cluster = FatVolume::root;
        }
    } else if (!mount_tree(place.rest).empty()) {
        cluster = FatVolume::root;
    }
    return cluster ? table_.set_working_directory(path, *cluster) : fail(cluster.error());
}

Result<std::size_t> FileSystem::list(std::string_view path, std::span<abi::VfsDirEntry> entries) const {
    std::size_t count = 0;
    const auto add = [&](std::string_view name, bool is_directory, std::uint64_t size) {
        if (count < entries.size()) {
            abi::VfsDirEntry& entry = entries[count++] = {};
            entry.name_len = static_cast<std::uint8_t>(put_text(entry.name, name));
            entry.is_dir = is_directory ? 1 : 0;
            entry.size = static_cast<std::uint32_t>(size);
        }
    };

    const Place place = table_.locate(path);
    if (place.mount->fat) {
        const auto directory = driver(place).find_directory(place.rest);
        if (!directory) {
            return fail(Error::failed);
        }
        for (const auto& slot : driver(place).visible_slots(*directory)) {
            if (slot) {
                const bool is_directory = slot->directory.has_value();
                add(is_directory ? slot->name.listed_base() : slot->name.listed(), is_directory,
                    slot->data.size());
            }
        }
        return count;
    }
    if (place.mount->read_only) {
        const auto* directory = place.mount->read_only->find(place.rest);
        if (directory == nullptr || !directory->is_directory) {
            return fail(Error::failed);
        }
        for (const auto& [name, node] : directory->children) {
            add(name, node.is_directory, node.size);
        }
        return count;
    }
    for (const std::string_view name : mount_tree(place.rest)) {
        add(name, true, 0);
    }
    return count > 0 ? Result<std::size_t>(count) : fail(Error::failed);
}

Result<void> FileSystem::list(FatVolume::Cluster directory, std::span<abi::FatEntry> entries) const {
    const Place place = table_.locate("");
    if (!place.mount->fat) {
        return fail(Error::file_not_found);
    }
    std::ranges::fill(entries, abi::FatEntry{});
    std::size_t count = 0;
    for (const auto& slot : driver(place).visible_slots(directory)) {
        if (slot && count < entries.size()) {
            abi::FatEntry& entry = entries[count++];
            put_text(entry.name, std::string_view(slot->name.base));
            put_text(entry.ext, std::string_view(slot->name.extension));
            entry.attr = slot->directory ? abi::FatAttr::directory : abi::FatAttr::archive;
            entry.start_cluster = slot->first_cluster();
            entry.file_size = static_cast<std::uint32_t>(slot->data.size());
        }
    }
    return {};
}

Result<abi::FsStat> FileSystem::stat(std::string_view path) const {
    const auto [mount, start, rest] = table_.locate(path);
    abi::FsStat stat{};
    stat.fs_type = mount->type;
    stat.format = mount->format;
    if (mount->fat) {
        stat.total_bytes = mount->fat->total_bytes();
        stat.free_bytes = mount->fat->free_bytes();
    } else if (mount->read_only) {
        stat.total_bytes = mount->read_only->total_bytes();
    } else if (mount_tree(rest).empty()) {
        return fail(Error::file_not_found);
    }
    return stat;
}

abi::FsckReport FileSystem::check_floppy() const {
    return FatDriver(profile_, *table_.floppy().fat, FatVolume::root).check();
}

std::vector<std::string_view> FileSystem::mount_tree(std::string_view path) const {
    std::vector<std::string_view> names;
    if (path == "/") {
        names.emplace_back("mnt");
    } else if (to_lower(path) == "/mnt") {
        for (const Mount& mount : table_.mounts() | std::views::drop(1)) {
            names.push_back(split(mount.path, '/').back());
        }
    }
    return names;
}

} // namespace r2run::sim
