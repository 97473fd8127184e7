#include "level_1.hpp"

#include <algorithm>
#include <bitset>

#include <r2/detail/frame_memory.hpp>

#include "../core/try.hpp"
#include "fat_entries.hpp"
#include "listing.hpp"
#include "names.hpp"
#include "working_directory.hpp"

namespace r2::fs::detail::level_1 {
namespace {

constexpr std::size_t cluster_count = 1 << 12;
constexpr std::size_t last_cluster_of_floppy = 2848;
using Clusters = std::bitset<cluster_count>;

// Directories that this program made, and so never grew past the one sector that the kernel shows.
constinit Clusters own_directories;

// The kernel writes a 12-bit FAT entry that spans two sectors wrongly, which can cut another file's chain.
constexpr bool is_unsafe(std::size_t cluster) {
    return cluster * 3 / 2 % abi::sector_size == abi::sector_size - 1;
}

// The kernel takes the lowest free cluster. The FAT cannot be read, so this takes each file to be contiguous,
// and looks for an unsafe cluster below `limit` that is free and follows a used one.
Result<> require_safe_allocation(std::size_t limit) {
    Clusters used;
    R2_TRY(walk_floppy([&](const Path& /*directory*/, const abi::FatEntry& entry) {
        const std::size_t end = entry.start_cluster + room_to_read(entry.file_size) / abi::sector_size;
        for (std::size_t cluster = entry.start_cluster; cluster < std::min(end, cluster_count); ++cluster) {
            used[cluster] = true;
        }
    }));
    for (std::size_t cluster = 1; cluster < limit; ++cluster) {
        if (is_unsafe(cluster) && used[cluster - 1] && !used[cluster]) {
            return fail(Error::unsafe_cluster);
        }
    }
    return {};
}

Result<> check_allocation(const Path& path) {
    const std::uint16_t cluster = first_cluster(path).value_or(0);
    // On a full disk the kernel goes on to clusters that are not there.
    if (cluster > last_cluster_of_floppy) {
        R2_TRY(delete_entry(path));
        return fail(std::errc::no_space_on_device);
    }
    // Clusters that earlier deletions leaked can fool the forecast above.
    return is_unsafe(cluster) ? fail(Error::disk_damaged) : Result<>();
}

// A write does not see an old file past the directory's 16th slot, and puts a second entry before it.
Result<> drop_hidden_twin(const Path& path) {
    const PartialListing listing = R2_TRY(read_directory(path.parent()));
    if (std::ranges::count(listing.entries, path.name(), &Entry::name) < 2) {
        return {};
    }
    const Path fresh = R2_TRY(spare_name(path, ".NEW"));
    R2_TRY(rename_entry(path, fresh));
    return rename_over(fresh, path);
}

Result<> write_and_check(const Path& path, Sector contents, std::size_t cluster_limit) {
    R2_TRY(require_safe_allocation(cluster_limit));
    std::array<std::byte, abi::sector_size> sector{};
    std::ranges::copy(contents, sector.begin());
    R2_TRY(with_kernel_name(path, [&](const char* name) { return abi::write_file(name, sector); }));
    R2_TRY(check_allocation(path));
    R2_TRY(drop_hidden_twin(path));

    // The kernel reports success when the disk or the directory is full.
    const auto found = look_up(path);
    if (!found || found->size != sector.size()) {
        return fail(Error::not_stored);
    }
    sector.fill({});
    R2_TRY(load(path, sector.size(), sector));
    return std::ranges::equal(sector, contents) ? Result<>() : fail(Error::not_stored);
}

} // namespace

Result<> load(const Path& path, std::uint64_t size, std::span<std::byte> buffer) {
    buffer = buffer.first(room_to_read(size));
    if (buffer.size() > r2::detail::frame_heap().size() && !abi::accepts(buffer.data(), buffer.size())) {
        return fail(std::errc::file_too_large);
    }
    const std::span<std::byte> slack = buffer.subspan(size);
    std::array<std::byte, abi::sector_size> saved{};
    std::ranges::copy(slack, saved.begin());
    const Result<> result = with_kernel_name(path, [&](const char* name) {
        return r2::detail::with_accepted_buffer(
            buffer, [name](std::span<std::byte> accepted) { return abi::unsafe_read_file(name, accepted); });
    });
    std::copy_n(saved.begin(), slack.size(), slack.begin());
    return result;
}

Result<> store(const Path& path, Sector contents) {
    const std::optional<Found> old = R2_TRY(look_for(path));
    if (!old) {
        return write_and_check(path, contents, cluster_count);
    }
    if (old->is_directory) {
        return fail(std::errc::is_a_directory);
    }
    // Writing in place frees the old clusters. That is harmless for one safe cluster, and leaks nothing.
    // A longer chain may pass an unsafe one, and freeing an empty file's "cluster 0" damages the FAT.
    const std::uint16_t cluster = first_cluster(path).value_or(0);
    if (cluster != 0 && !is_unsafe(cluster) && old->size <= abi::sector_size) {
        return write_and_check(path, contents, cluster);
    }
    const Path fresh = R2_TRY(spare_name(path, ".NEW"));
    R2_TRY(write_and_check(fresh, contents, cluster_count));
    return rename_over(fresh, path);
}

Result<> create_directory(const Path& path) {
    R2_TRY(require_safe_allocation(cluster_count));
    R2_TRY(create_directory_entry(path));
    if (const auto cluster = first_cluster(path)) {
        own_directories[*cluster % cluster_count] = true;
    }
    return check_allocation(path);
}

Result<> remove_directory(const Path& path) {
    const auto cluster = first_cluster(path);
    if (!cluster || !own_directories[*cluster % cluster_count]) {
        return fail(Error::cannot_prove_empty);
    }
    return delete_entry(path);
}

} // namespace r2::fs::detail::level_1
