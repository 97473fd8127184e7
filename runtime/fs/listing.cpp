#include "listing.hpp"

#include <algorithm>
#include <ranges>

#include "../core/try.hpp"
#include "fat_entries.hpp"
#include "working_directory.hpp"

namespace r2::fs::detail {
namespace {

std::optional<std::size_t> count_bytes_at(const Path& path, std::uint64_t offset, std::size_t most) {
    const Path copy = path;
    std::array<std::byte, 2> buffer{};
    const auto bytes = abi::read_file_at(copy.c_str(), std::span(buffer).first(most), offset);
    return bytes ? std::optional(bytes->size()) : std::nullopt;
}

// For a file that no listing reaches: the first offset with nothing to read.
std::uint64_t search_size(const Path& path) {
    std::uint64_t size = 0;
    for (std::uint64_t step = std::uint64_t{1} << 31; step != 0; step /= 2) {
        size += count_bytes_at(path, size + step - 1, 1) == 1 ? step : 0;
    }
    return size;
}

// A name such as REPORT~1.TXT stands for a long one, which takes slots that no call shows.
std::size_t likely_slots(std::string_view name) {
    return name.contains('~') ? 3 : 1;
}

// Not inlined, so that its buffer is off the stack while a missing directory is traced to its cause.
[[gnu::noinline]] std::optional<PartialListing> ask_kernel(const Path& directory) {
    const Path copy = directory;
    std::array<abi::VfsDirEntry, abi::max_directory_entries> buffer;
    const auto found = abi::list_dir(copy.c_str(), buffer);
    if (!found) {
        return std::nullopt;
    }
    PartialListing listing{.entries = {}, .is_complete = found->size() < buffer.size()};
    listing.entries.reserve(found->size());
    std::size_t slots = 0;
    for (const abi::VfsDirEntry& entry : *found) {
        std::string name(entry.name_view());
        slots += likely_slots(name);
        if (directory.is_on_fat()) {
            std::ranges::transform(name, name.begin(), to_upper);
        }
        const bool is_directory = entry.is_dir != 0;
        if (name != "." && name != "..") {
            listing.entries.push_back(
                {std::move(name), is_directory, is_directory ? 0 : std::uint32_t{entry.size}});
        }
    }
    // Level 1 reads only the first sector of a subdirectory.
    if (!abi::has_level_2() && directory.is_on_fat() && !directory.is_mount_point()) {
        listing.is_complete = slots < slots_in_sector;
    }
    return listing;
}

// Level 1 leaves out the extension of a directory, and no later level is known to do better.
void restore_directory_names(const Path& directory, std::vector<Entry>& entries) {
    auto directories = entries | std::views::filter(&Entry::is_directory);
    auto listed = directories.begin();
    if (listed == directories.end()) {
        return;
    }
    for (const abi::FatEntry& entry : fat_entries(directory).value_or(std::vector<abi::FatEntry>())) {
        if (is_directory(entry) && listed != directories.end() &&
            base_of(listed->name) == entry.name_view()) {
            (listed++)->name = name_of(entry);
        }
    }
}

bool has_misnamed_directory(const Path& directory, const std::vector<Entry>& entries) {
    return std::ranges::any_of(entries, [&](const Entry& entry) {
        const auto path = directory.child(entry.name);
        return entry.is_directory && path &&
               (!ask_kernel(*path) || std::ranges::count(entries, entry.name, &Entry::name) > 1);
    });
}

// A name that fills its field may have been cut, and then names nothing.
void drop_cut_names(const Path& directory, PartialListing& listing) {
    const auto dropped = std::erase_if(listing.entries, [&](const Entry& entry) {
        if (entry.name.size() < sizeof abi::VfsDirEntry::name) {
            return false;
        }
        const auto path = directory.child(entry.name);
        return !path || !(entry.is_directory ? ask_kernel(*path).has_value() : is_readable(*path));
    });
    listing.is_complete &= dropped == 0;
}

// `/` and `/mnt` hold nothing but the way to the mounts.
Result<PartialListing> list_mount_tree(const Path& directory) {
    PartialListing listing{.entries = {}, .is_complete = true};
    for (const abi::MountInfo& mount : R2_TRY(mount_table())) {
        if (!directory.encloses(mount.path_view())) {
            continue;
        }
        Path step = R2_TRY(Path().follow(mount.path_view()));
        while (step.parent() != directory) {
            step = step.parent();
        }
        if (std::ranges::find(listing.entries, step.name(), &Entry::name) == listing.entries.end()) {
            listing.entries.push_back({std::string(step.name()), true, 0});
        }
    }
    if (listing.entries.empty() && directory != Path()) {
        return fail(std::errc::no_such_file_or_directory);
    }
    return listing;
}

bool answers_to(std::string_view listed, std::string_view name) {
    return same_name(listed, name) ||
           (listed.ends_with('.') && same_name(listed.substr(0, listed.size() - 1), name));
}

} // namespace

Result<PartialListing> read_directory(const Path& directory) {
    if (!directory.is_mounted()) {
        return list_mount_tree(directory);
    }
    auto listing = ask_kernel(directory);
    if (!listing) {
        // The kernel gives no reason.
        if (!directory.is_mount_point() && !R2_TRY(look_up(directory)).is_directory) {
            return fail(std::errc::not_a_directory);
        }
        return fail(abi::Error::filesystem_error);
    }
    if (!directory.is_on_fat()) {
        drop_cut_names(directory, *listing);
    } else if (!abi::has_level_3()) {
        restore_directory_names(directory, listing->entries);
    }
    return *std::move(listing);
}

Result<PartialListing> read_directory_for_user(const Path& directory) {
    PartialListing listing = R2_TRY(read_directory(directory));
    // Level 3 gives raw entries only for the disk that the machine's working directory is on.
    if (abi::has_level_3() && directory.is_on_fat() && has_misnamed_directory(directory, listing.entries)) {
        Path root = directory;
        while (!root.is_mount_point()) {
            root = root.parent();
        }
        R2_TRY(with_machine_directory(root, [&] {
            restore_directory_names(directory, listing.entries);
            return Result<>();
        }));
    }
    for (Entry& entry : listing.entries) {
        // A CD spells a name without an extension "README.".
        if (entry.name.ends_with('.')) {
            entry.name.pop_back();
        }
    }
    return listing;
}

Result<std::optional<Found>> look_for(const Path& path) {
    if (path == Path()) {
        return Found{path, true, 0};
    }
    const PartialListing listing = R2_TRY(read_directory(path.parent()));
    for (const Entry& entry : listing.entries) {
        // A FAT directory may be listed without its extension, so only opening it proves its name.
        if (answers_to(entry.name, path.name()) && !(entry.is_directory && path.parent().is_on_fat())) {
            return Found{R2_TRY(path.parent().child(entry.name)), entry.is_directory, entry.size};
        }
    }
    const bool may_be_directory = std::ranges::any_of(listing.entries, [&](const Entry& entry) {
        return entry.is_directory && base_of(entry.name) == base_of(path.name());
    });
    if ((may_be_directory || !listing.is_complete) && ask_kernel(path)) {
        return Found{path, true, 0};
    }
    if (listing.is_complete) {
        return std::nullopt;
    }
    if (!abi::has_ranged_read()) {
        return fail(Error::directory_too_large);
    }
    return is_readable(path) ? std::optional(Found{path, false, search_size(path)}) : std::nullopt;
}

Result<Found> look_up(const Path& path) {
    if (const auto found = R2_TRY(look_for(path))) {
        return *found;
    }
    return fail(std::errc::no_such_file_or_directory);
}

Result<bool> is_visible(const Path& path) {
    const auto found = look_for(path);
    if (!found && found.error() != Error::directory_too_large) {
        return fail(found.error());
    }
    return found && found->has_value();
}

bool has_size(const Path& path, std::uint64_t size) noexcept {
    return size == 0 ? count_bytes_at(path, 0, 1) == 0 : count_bytes_at(path, size - 1, 2) == 1;
}

bool is_readable(const Path& path) noexcept {
    return count_bytes_at(path, 0, 1).has_value();
}

} // namespace r2::fs::detail
