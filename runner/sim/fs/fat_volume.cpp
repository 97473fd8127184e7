#include "sim/fs/fat_volume.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace r2run::sim {

FatVolume::FatVolume(const Geometry& geometry, const FileTree& files)
    : geometry_(geometry), taken_(first_data_cluster + geometry.clusters), free_clusters_(geometry.clusters) {
    directories_[root].slots.resize(geometry.root_slots);

    std::map<std::filesystem::path, Cluster> made{{"", root}};
    // Paths sort depth first, which is the order in which `r2run --kernel` hands out clusters.
    const std::map<std::filesystem::path, const std::optional<Bytes>&> in_order(files.begin(), files.end());
    for (const auto& [path, contents] : in_order) {
        const Cluster parent = made.at(path.parent_path());
        const auto short_name = ShortName::from(path.filename().string());
        bool fits = false;
        if (!contents) {
            const auto directory = make_directory(parent, short_name);
            fits = directory.has_value();
            made[path] = directory.value_or(root);
        } else if (Slot* slot = free_slot(parent)) {
            fits = write(slot->emplace(Entry{.name = short_name}), 0, *contents) == contents->size();
        }
        if (!fits) {
            throw std::runtime_error(
                fmt::format("no room for {}: the volume holds {} bytes, and {} names in its top folder",
                            path.string(), total_bytes(), geometry.root_slots));
        }
    }
}

FileTree FatVolume::files() const {
    FileTree files;
    std::vector<std::pair<std::string, Cluster>> pending{{"", root}};
    while (!pending.empty()) {
        const auto [prefix, directory] = std::move(pending.back());
        pending.pop_back();
        for (const Slot& slot : directories_.at(directory).slots) {
            if (!slot || slot->name.is_dot_entry() || (slot->clusters.empty() && !slot->data.empty())) {
                continue;
            }
            const std::string name = unused_key(files, prefix + slot->name.on_host());
            if (slot->directory) {
                files.emplace(name, std::nullopt);
                pending.emplace_back(name + '/', *slot->directory);
            } else {
                files.emplace(name, slot->data);
            }
        }
    }
    return files;
}

std::span<FatVolume::Slot> FatVolume::slots(Cluster directory) {
    const auto found = directories_.find(directory);
    return found == directories_.end() ? std::span<Slot>() : found->second.slots;
}

FatVolume::Slot* FatVolume::free_slot(Cluster directory) {
    const auto existing = slots(directory);
    const auto free = std::ranges::find_if_not(existing, &Slot::has_value);
    if (free != existing.end()) {
        return &*free;
    }
    if (directory == root || existing.empty() || free_clusters_ == 0) {
        return nullptr;
    }
    grow(directories_.at(directory), allocate());
    return &slots(directory)[existing.size()];
}

std::optional<FatVolume::Cluster> FatVolume::make_directory(Cluster parent, const ShortName& name) {
    Slot* slot = free_slot(parent);
    if (slot == nullptr || free_clusters_ == 0) {
        return std::nullopt;
    }
    const Cluster cluster = allocate();
    *slot = Entry{.name = name, .directory = cluster};
    Directory& directory = directories_[cluster];
    grow(directory, cluster);
    directory.slots[0] = Entry{.name = ShortName::self(), .directory = cluster};
    directory.slots[1] = Entry{.name = ShortName::parent(), .directory = parent};
    return cluster;
}

std::size_t FatVolume::write(Entry& file, std::uint64_t offset, std::span<const std::byte> data) {
    const std::uint64_t room = (file.clusters.size() * geometry_.cluster_size) + free_bytes();
    if (offset >= room || data.empty()) {
        return 0;
    }
    data = data.first(std::min(data.size(), room - offset));
    file.data.resize(std::max(file.data.size(), offset + data.size()));
    while (file.clusters.size() * geometry_.cluster_size < file.data.size()) {
        file.clusters.push_back(allocate());
    }
    std::ranges::copy(data, std::span(file.data).subspan(offset).begin());
    return data.size();
}

void FatVolume::remove(Slot& slot) {
    if (const Slot entry = std::exchange(slot, std::nullopt); entry && entry->directory) {
        release(directories_.extract(*entry->directory).mapped().clusters);
    } else if (entry) {
        release(entry->clusters);
    }
}

void FatVolume::abandon(Slot& slot) {
    if (slot && !slot->clusters.empty()) {
        ++abandoned_;
    }
    slot.reset();
}

FatVolume::Cluster FatVolume::allocate() {
    while (taken_[lowest_free_]) {
        ++lowest_free_;
    }
    taken_[lowest_free_] = true;
    --free_clusters_;
    return lowest_free_;
}

void FatVolume::release(std::span<const Cluster> clusters) {
    for (const Cluster cluster : clusters) {
        taken_[cluster] = false;
        lowest_free_ = std::min(lowest_free_, cluster);
    }
    free_clusters_ += clusters.size();
}

void FatVolume::grow(Directory& directory, Cluster cluster) const {
    directory.clusters.push_back(cluster);
    directory.slots.resize(directory.slots.size() +
                           (geometry_.cluster_size / sector_size * slots_per_sector));
}

} // namespace r2run::sim
