#include "fat_entries.hpp"

#include <utility>

#include "../core/try.hpp"

namespace r2::fs::detail {
namespace {

Result<std::vector<abi::FatEntry>> entries_at(std::uint16_t cluster) {
    std::array<abi::FatEntry, 32> buffer{};
    std::vector<abi::FatEntry> entries;
    for (const abi::FatEntry& entry : R2_TRY(abi::list_dir_cluster(cluster, buffer))) {
        if (!entry.name_view().starts_with('.')) {
            entries.push_back(entry);
        }
    }
    return entries;
}

// The limit on a path's length bounds the depth, even on a disk whose directories form a loop.
Result<> walk(const Path& directory, std::uint16_t cluster,
              const std::function<void(const Path&, const abi::FatEntry&)>& visit) {
    for (const abi::FatEntry& entry : R2_TRY(entries_at(cluster))) {
        visit(directory, entry);
        const auto path = directory.child(name_of(entry));
        if (is_directory(entry) && path) {
            R2_TRY(walk(*path, entry.start_cluster, visit));
        }
    }
    return {};
}

} // namespace

std::string name_of(const abi::FatEntry& entry) {
    std::string name(entry.name_view());
    return entry.ext_view().empty() ? name : name.append(".").append(entry.ext_view());
}

bool is_directory(const abi::FatEntry& entry) noexcept {
    return (std::to_underlying(entry.attr) & std::to_underlying(abi::FatAttr::directory)) != 0;
}

Result<std::vector<abi::FatEntry>> fat_entries(const Path& directory) {
    return entries_at(R2_TRY(first_cluster(directory)));
}

Result<std::uint16_t> first_cluster(const Path& path) {
    if (path.is_mount_point()) {
        return 0;
    }
    for (const abi::FatEntry& entry : R2_TRY(fat_entries(path.parent()))) {
        if (name_of(entry) == path.name()) {
            return std::uint16_t{entry.start_cluster};
        }
    }
    return fail(Error::directory_too_large);
}

Result<> walk_floppy(const std::function<void(const Path&, const abi::FatEntry&)>& visit) {
    return walk(R2_TRY(Path::floppy()), 0, visit);
}

} // namespace r2::fs::detail
