#include "sim/fs/fat_driver.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "sim/fs/path.hpp"

namespace r2run::sim {
namespace {

using Entry = FatVolume::Entry;
using Slot = FatVolume::Slot;

std::span<Slot> first_sector(std::span<Slot> slots) {
    return slots.first(std::min(slots.size(), FatVolume::slots_per_sector));
}

template <class Predicate>
Slot* find_slot(std::span<Slot> slots, Predicate matches) {
    const auto found = std::ranges::find_if(slots, matches);
    return found == slots.end() ? nullptr : &*found;
}

Slot* find_name(std::span<Slot> slots, const ShortName& name) {
    return find_slot(slots, [&](const Slot& slot) { return slot && slot->name == name; });
}

/// The entry in a slot that may not exist.
Entry* entry_in(Slot* slot) {
    return slot != nullptr && *slot ? &**slot : nullptr;
}

} // namespace

std::span<Slot> FatDriver::visible_slots(Cluster directory) const {
    const auto slots = volume_->slots(directory);
    return directory == FatVolume::root || profile_->sees_whole_subdirectories ? slots : first_sector(slots);
}

Result<FatDriver::Cluster> FatDriver::find_directory(std::string_view path) const {
    Result<Cluster> directory = start_;
    for (const std::string_view name : split(path, '/')) {
        const Entry* entry =
            directory ? entry_in(find_name(visible_slots(*directory), ShortName::from(name))) : nullptr;
        if (entry == nullptr) {
            return fail(Error::file_not_found);
        }
        directory = entry->directory ? Result<Cluster>(*entry->directory) : fail(Error::invalid_input);
    }
    return directory;
}

const Entry* FatDriver::find_file(std::string_view path) const {
    const Entry* entry = entry_in(find(resolve(path, profile_->files_take_paths)));
    return entry != nullptr && !entry->directory ? entry : nullptr;
}

Result<void> FatDriver::replace(std::string_view path, std::span<const std::byte> data) {
    const auto target = resolve(path, profile_->files_take_paths);
    if (!target) {
        return fail(Error::file_not_found);
    }
    if (profile_->files_take_paths && target->name.listed_base().empty()) {
        return fail(Error::invalid_input);
    }
    const auto slots = volume_->slots(target->directory);
    Slot* slot = find_name(profile_->sees_whole_subdirectories ? slots : first_sector(slots), target->name);
    if (const Entry* old = entry_in(slot)) {
        if (old->directory && profile_->deletes_exactly) {
            return fail(Error::invalid_input);
        }
        // The clusters of a directory stay taken, since the working directory can still be there.
        old->directory ? volume_->abandon(*slot) : volume_->remove(*slot);
    }
    if (Slot* earliest = slot_for_new_file(target->directory)) {
        slot = earliest;
    }

    // Without a slot or a cluster the data is lost, and the call still succeeds.
    if (slot != nullptr && volume_->free_bytes() > 0) {
        volume_->write(slot->emplace(Entry{.name = target->name}), 0, data);
    } else if (slot != nullptr && profile_->writes_past_full_disk) {
        *slot = Entry{.name = target->name, .data = Bytes(data.size())};
    } else {
        Slot lost;
        volume_->write(lost.emplace(Entry{.name = target->name}), 0, data);
        volume_->abandon(lost);
    }
    return {};
}

Result<std::size_t> FatDriver::write_at(std::string_view path, std::uint64_t offset,
                                        std::span<const std::byte> data) {
    const auto target = resolve(path, true);
    Entry* file = entry_in(find(target));
    if (!target || (file != nullptr && file->directory) || target->name.listed_base().empty()) {
        return fail(Error::failed);
    }
    if (data.empty() && !profile_->creates_empty_files) {
        return 0;
    }
    if (file == nullptr) {
        Slot* slot = slot_for_new_file(target->directory);
        if (slot == nullptr) {
            return fail(Error::failed);
        }
        file = &slot->emplace(Entry{.name = target->name});
    }
    return volume_->write(*file, offset, data);
}

Result<void> FatDriver::rename(std::string_view path, std::string_view new_name) {
    const auto source = resolve(path, profile_->edits_take_paths);
    Slot* slot = find(source);
    if (!source || slot == nullptr) {
        return fail(Error::file_not_found);
    }
    Name target{.directory = source->directory, .name = ShortName::from(new_name)};
    if (!profile_->renames_exactly) {
        slot = first_with_base(*source);
    } else {
        const auto resolved = new_name.contains('/') ? resolve(new_name, true) : target;
        if (!resolved || resolved->directory != source->directory || find(resolved) != nullptr) {
            return fail(Error::invalid_input);
        }
        target = *resolved;
    }
    entry_in(slot)->name = target.name;
    return {};
}

Result<void> FatDriver::delete_file(std::string_view path) {
    const auto target = resolve(path, profile_->edits_take_paths);
    Slot* slot = find(target);
    if (!target || slot == nullptr || (profile_->deletes_exactly && entry_in(slot)->directory)) {
        return fail(Error::file_not_found);
    }
    profile_->deletes_exactly ? volume_->remove(*slot) : volume_->abandon(*first_with_base(*target));
    return {};
}

Result<void> FatDriver::delete_directory(std::string_view path) {
    const auto in_use = [](const Slot& slot) { return slot && !slot->name.is_dot_entry(); };
    Slot* slot = find(resolve(path, profile_->edits_take_paths));
    const Entry* entry = entry_in(slot);
    if (entry == nullptr || !entry->directory ||
        std::ranges::any_of(volume_->slots(*entry->directory), in_use)) {
        return fail(Error::file_not_found);
    }
    volume_->remove(*slot);
    return {};
}

Result<void> FatDriver::make_directory(std::string_view parent, std::string_view name) {
    const auto directory = find_directory(parent);
    if (!directory) {
        return fail(directory.error());
    }
    // Unlike every other call, this one skips the dots that follow the first.
    std::string one_dot(name);
    one_dot.erase(
        std::remove(std::ranges::next(std::ranges::find(one_dot, '.'), 1, one_dot.end()), one_dot.end(), '.'),
        one_dot.end());
    volume_->make_directory(*directory, ShortName::from(one_dot)); // A duplicate or a full disk is no error.
    return {};
}

abi::FsckReport FatDriver::check() const {
    constexpr std::size_t fat12_clusters = 4083;
    abi::FsckReport report{};
    report.orphan_clusters = fat12_clusters - volume_->chains_without_file();
    for (std::vector<Cluster> pending{FatVolume::root}; !pending.empty();) {
        const auto slots = visible_slots(pending.back());
        pending.pop_back();
        for (const Slot& slot : slots) {
            if (!slot) {
                ++report.invalid_entries;
            } else if (!slot->directory) {
                report.orphan_clusters -= slot->clusters.size();
            } else if (!slot->name.is_dot_entry()) {
                pending.push_back(*slot->directory);
            }
        }
    }
    return report;
}

std::optional<FatDriver::Name> FatDriver::resolve(std::string_view path, bool takes_paths) const {
    const std::size_t name_start = takes_paths ? path.rfind('/') + 1 : 0;
    const auto directory = find_directory(path.substr(0, name_start));
    if (!directory) {
        return std::nullopt;
    }
    return Name{.directory = *directory, .name = ShortName::from(path.substr(name_start))};
}

Slot* FatDriver::find(const std::optional<Name>& name) const {
    return name ? find_name(visible_slots(name->directory), name->name) : nullptr;
}

Slot* FatDriver::first_with_base(const Name& name) const {
    return find_slot(volume_->slots(name.directory),
                     [&](const Slot& slot) { return slot && slot->name.base == name.name.base; });
}

Slot* FatDriver::slot_for_new_file(Cluster directory) const {
    if (profile_->creates_in_any_slot) {
        return volume_->free_slot(directory);
    }
    return find_slot(first_sector(volume_->slots(directory)), [](const Slot& slot) { return !slot; });
}

} // namespace r2run::sim
