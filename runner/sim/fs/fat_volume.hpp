#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "host_folder.hpp"
#include "posix.hpp"
#include "sim/fs/short_name.hpp"

namespace r2run::sim {

/// A FAT volume in memory. It keeps what a program can observe: slot order, cluster numbers and capacity.
class FatVolume {
public:
    /// A directory is known by its first cluster.
    using Cluster = std::uint16_t;
    static constexpr Cluster root = 0;
    static constexpr std::size_t sector_size = 512;
    static constexpr std::size_t slots_per_sector = 16;

    struct Geometry {
        std::size_t cluster_size;
        std::size_t clusters;
        std::size_t root_slots;
    };
    static constexpr Geometry floppy{.cluster_size = 512, .clusters = 2847, .root_slots = 224};
    static constexpr Geometry ramdisk{.cluster_size = 2048, .clusters = 8167, .root_slots = 512};

    struct Entry {
        ShortName name;
        std::optional<Cluster> directory{}; ///< The one that it leads to, unless it is a file.
        std::vector<Cluster> clusters{};    ///< Of a file.
        Bytes data{};

        [[nodiscard]] Cluster first_cluster() const {
            return directory.value_or(clusters.empty() ? 0 : clusters.front());
        }
    };
    using Slot = std::optional<Entry>;

    /// Throws std::runtime_error if the files do not fit.
    FatVolume(const Geometry& geometry, const FileTree& files);

    /// What is stored and can be reached from the root. An entry that repeats a name gets a suffix, such as
    /// `~2`.
    [[nodiscard]] FileTree files() const;

    /// Empty if no directory starts at this cluster.
    [[nodiscard]] std::span<Slot> slots(Cluster directory);

    /// The first free slot, for which a subdirectory grows; null if there is no room.
    [[nodiscard]] Slot* free_slot(Cluster directory);

    /// Empty if there is no room.
    std::optional<Cluster> make_directory(Cluster parent, const ShortName& name);

    /// Extends the file with zeros up to the offset. The count is short if the volume fills up.
    std::size_t write(Entry& file, std::uint64_t offset, std::span<const std::byte> data);

    /// Empties the slot and frees its clusters.
    void remove(Slot& slot);

    /// Empties the slot; its clusters stay taken for good.
    void abandon(Slot& slot);

    [[nodiscard]] std::uint64_t total_bytes() const { return geometry_.clusters * geometry_.cluster_size; }
    [[nodiscard]] std::uint64_t free_bytes() const { return free_clusters_ * geometry_.cluster_size; }

    /// How many cluster chains belong to no listed file: subdirectories and abandoned files.
    [[nodiscard]] std::size_t chains_without_file() const { return directories_.size() - 1 + abandoned_; }

private:
    struct Directory {
        std::vector<Cluster> clusters;
        std::vector<Slot> slots;
    };

    [[nodiscard]] Cluster allocate();
    void release(std::span<const Cluster> clusters);
    void grow(Directory& directory, Cluster cluster) const;

    static constexpr Cluster first_data_cluster = 2;

    Geometry geometry_;
    std::vector<bool> taken_;
    std::size_t free_clusters_;
    Cluster lowest_free_ = first_data_cluster; ///< No cluster below it is free.
    std::map<Cluster, Directory> directories_;
    std::size_t abandoned_ = 0;
};

} // namespace r2run::sim
