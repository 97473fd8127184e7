#include "qemu/floppy_image.hpp"

#include <array>
#include <cstring>
#include <r2/abi.hpp>
#include <set>

#include "text.hpp"

namespace r2run::qemu {
namespace {

using r2::abi::FatEntry;

// The standard 1.44 MB format: boot sector, two tables, root directory, then one sector per cluster.
constexpr std::size_t sector_size = 512;
constexpr std::size_t sector_count = 2880;
constexpr std::size_t table_sectors = 9;
constexpr std::size_t root_entries = 224;
constexpr std::size_t table_offset = sector_size;
constexpr std::size_t table_size = table_sectors * sector_size;
constexpr std::size_t root_offset = table_offset + (2 * table_size);
constexpr std::size_t root_size = root_entries * sizeof(FatEntry);
constexpr std::size_t data_offset = root_offset + root_size;
static_assert(data_offset + floppy_capacity == sector_count * sector_size);

constexpr unsigned first_cluster = 2;
constexpr unsigned end_cluster = first_cluster + (floppy_capacity / sector_size);
constexpr unsigned least_chain_end = 0xff8;
constexpr unsigned chain_end = 0xfff;
constexpr std::uint8_t media_type = 0xf0;

constexpr std::uint8_t label_attribute = 0x08;
constexpr std::uint8_t directory_attribute = 0x10;
constexpr std::uint8_t archive_attribute = 0x20;
constexpr char deleted_mark = '\xe5';

struct [[gnu::packed]] BootSector {
    std::array<std::uint8_t, 3> jump{0xeb, 0x3c, 0x90};
    std::array<char, 8> maker{'r', '2', 'r', 'u', 'n', ' ', ' ', ' '};
    std::uint16_t bytes_per_sector = sector_size;
    std::uint8_t sectors_per_cluster = 1;
    std::uint16_t reserved_sectors = 1;
    std::uint8_t tables = 2;
    std::uint16_t root_capacity = root_entries;
    std::uint16_t sectors = sector_count;
    std::uint8_t media = media_type;
    std::uint16_t sectors_per_table = table_sectors;
    std::uint16_t sectors_per_track = 18;
    std::uint16_t heads = 2;
    std::array<std::uint8_t, 10> large_disk_fields{};
    std::uint8_t extension_mark = 0x29;
    std::uint32_t serial_number = 0;
    std::array<char, 11> label{'N', 'O', ' ', 'N', 'A', 'M', 'E', ' ', ' ', ' ', ' '};
    std::array<char, 8> format{'F', 'A', 'T', '1', '2', ' ', ' ', ' '};
    std::array<std::uint8_t, 448> code{};
    std::uint16_t signature = 0xaa55;
};
static_assert(sizeof(BootSector) == sector_size);

constexpr std::size_t cluster_offset(unsigned cluster) {
    return data_offset + ((cluster - first_cluster) * sector_size);
}

constexpr std::size_t clusters_for(std::size_t size) {
    return (size + sector_size - 1) / sector_size;
}

/// A table entry is 12 bits, somewhere in the two bytes at this offset.
constexpr std::size_t link_offset(unsigned cluster) {
    return table_offset + (std::size_t{cluster} * 3 / 2);
}

constexpr unsigned link_shift(unsigned cluster) {
    return cluster % 2 * 4;
}

template <class Field>
void store_padded(Field& field, std::string_view text) {
    std::memset(&field, ' ', sizeof field);
    std::memcpy(&field, text.data(), std::min(text.size(), sizeof field));
}

template <class Field>
std::string_view raw_text(const Field& field) {
    return as_text(std::as_bytes(std::span(&field, 1)));
}

FatEntry make_entry(std::string_view name, std::uint8_t attributes, unsigned cluster, std::size_t size) {
    FatEntry entry{};
    store_padded(entry.name, name.starts_with('.') ? std::exchange(name, "") : take_until(name, "."));
    store_padded(entry.ext, name);
    std::memcpy(&entry.attr, &attributes, sizeof attributes);
    entry.start_cluster = static_cast<std::uint16_t>(cluster);
    entry.file_size = static_cast<std::uint32_t>(size);
    return entry;
}

class Writer {
public:
    explicit Writer(const FileTree& files) {
        for (const auto& file : files) {
            children_[std::filesystem::path(file.first).parent_path()].push_back(&file);
        }
    }

    Bytes write() && {
        const BootSector boot;
        store(0, std::span(&boot, 1));
        set_link(0, 0xf00U | media_type);
        set_link(1, chain_end);
        if (const std::size_t count = children_[""].size(); count > root_entries) {
            refuse("a floppy's top folder holds {} entries, not {}", root_entries, count);
        }
        const auto root = write_children("", 0, {});
        store(root_offset, std::span(root));
        store(table_offset + table_size, std::span(image_).subspan(table_offset, table_size));
        return std::move(image_);
    }

private:
    template <class T>
    void store(std::size_t offset, std::span<T> data) {
        std::ranges::copy(std::as_bytes(data), std::span(image_).subspan(offset).begin());
    }

    void set_link(unsigned cluster, unsigned next) {
        const unsigned bits = next << link_shift(cluster);
        image_[link_offset(cluster)] |= static_cast<std::byte>(bits);
        image_[link_offset(cluster) + 1] |= static_cast<std::byte>(bits >> 8U);
    }

    /// Returns the first of a run of clusters; an empty file has none.
    unsigned allocate(std::size_t size) {
        if (clusters_for(size) > end_cluster - next_free_) {
            refuse("the files do not fit on a floppy, which has {} clusters of {} bytes",
                   end_cluster - first_cluster, sector_size);
        }
        const unsigned first = next_free_;
        for (std::size_t left = clusters_for(size); left != 0; --left, ++next_free_) {
            set_link(next_free_, left == 1 ? chain_end : next_free_ + 1);
        }
        return size == 0 ? 0 : first;
    }

    std::vector<FatEntry> write_children(const std::string& directory, unsigned cluster,
                                         std::vector<FatEntry> entries) {
        for (const auto* child : children_[directory]) {
            const auto& [key, contents] = *child;
            const std::string name = std::filesystem::path(key).filename();
            entries.push_back(
                contents ? make_entry(name, archive_attribute, write_contents(*contents), contents->size())
                         : make_entry(name, directory_attribute, write_directory(key, cluster), 0));
        }
        return entries;
    }

    unsigned write_contents(const Bytes& contents) {
        const unsigned cluster = allocate(contents.size());
        if (cluster != 0) {
            store(cluster_offset(cluster), std::span(contents));
        }
        return cluster;
    }

    unsigned write_directory(const std::string& key, unsigned parent) {
        const unsigned cluster = allocate((children_[key].size() + 2) * sizeof(FatEntry));
        const auto entries = write_children(key, cluster,
                                            {make_entry(".", directory_attribute, cluster, 0),
                                             make_entry("..", directory_attribute, parent, 0)});
        store(cluster_offset(cluster), std::span(entries));
        return cluster;
    }

    std::map<std::string, std::vector<const FileTree::value_type*>> children_;
    Bytes image_ = Bytes(sector_count * sector_size);
    unsigned next_free_ = first_cluster;
};

class Reader {
public:
    Reader(std::span<const std::byte> image, const FileTree& before) : image_(image), before_(before) {}

    FileTree read() && {
        read_directory(image_.subspan(root_offset, root_size), "");
        return std::move(files_);
    }

private:
    /// The kernel updates only the first table.
    [[nodiscard]] unsigned link(unsigned cluster) const {
        std::uint16_t bits = 0;
        std::memcpy(&bits, &image_[link_offset(cluster)], sizeof bits);
        return (unsigned{bits} >> link_shift(cluster)) & chain_end;
    }

    /// Every cluster of a chain; nothing if it leaves the disk or loops.
    [[nodiscard]] std::optional<Bytes> read_chain(unsigned cluster) const {
        Bytes data;
        for (; cluster < least_chain_end; cluster = link(cluster)) {
            if (!is_on_disk(cluster) || data.size() == floppy_capacity) {
                return std::nullopt;
            }
            const auto sector = image_.subspan(cluster_offset(cluster), sector_size);
            data.insert(data.end(), sector.begin(), sector.end());
        }
        return data;
    }

    [[nodiscard]] std::optional<Bytes> read_contents(unsigned cluster, std::size_t size) const {
        if (size == 0) {
            return Bytes();
        }
        if (size <= sector_size && is_on_disk(cluster)) { // Needs no table, so a damaged one costs nothing.
            const auto data = image_.subspan(cluster_offset(cluster), size);
            return Bytes(data.begin(), data.end());
        }
        auto data = read_chain(cluster);
        if (!data || clusters_for(data->size()) != clusters_for(size)) {
            return std::nullopt;
        }
        data->resize(size);
        return data;
    }

    void read_directory(std::span<const std::byte> slots, const std::string& prefix) {
        for (; !slots.empty() && slots.front() != std::byte{0}; slots = slots.subspan(sizeof(FatEntry))) {
            FatEntry entry{};
            std::memcpy(&entry, slots.data(), sizeof entry);
            const std::string_view base = raw_text(entry.name);
            const auto attributes = static_cast<std::uint8_t>(entry.attr);
            if (base.front() == deleted_mark || base.front() == '.' || (attributes & label_attribute) != 0) {
                continue;
            }
            const std::string key = unused_key(files_, prefix + host_name(base, raw_text(entry.ext)));
            if ((attributes & directory_attribute) != 0) {
                read_subdirectory(key, entry.start_cluster);
            } else if (auto contents = read_contents(entry.start_cluster, entry.file_size)) {
                files_.emplace(key, std::move(contents));
            } else {
                keep_as_before(key);
            }
        }
    }

    void read_subdirectory(const std::string& key, unsigned cluster) {
        const auto slots = read_chain(cluster);
        if (slots && !slots->empty() && directories_seen_.insert(cluster).second) {
            files_.emplace(key, std::nullopt);
            read_directory(*slots, key + '/');
        } else {
            keep_as_before(key);
        }
    }

    void keep_as_before(const std::string& key) {
        report(fmt::format("{} is damaged on the floppy, and is not copied back", key));
        std::ranges::copy_if(before_, std::inserter(files_, files_.end()), [&](const auto& file) {
            return file.first == key || file.first.starts_with(key + '/');
        });
    }

    static bool is_on_disk(unsigned cluster) { return cluster >= first_cluster && cluster < end_cluster; }

    std::span<const std::byte> image_;
    const FileTree& before_;
    FileTree files_;
    std::set<unsigned> directories_seen_;
};

} // namespace

Bytes make_floppy(const FileTree& files) {
    return Writer(files).write();
}

FileTree read_floppy(std::span<const std::byte> image, const FileTree& before) {
    // Without this, a wiped disk would read as "the program deleted everything".
    const BootSector boot;
    if (image.size() != sector_count * sector_size || !as_text(image).starts_with(raw_text(boot))) {
        refuse("the floppy's boot sector was overwritten, so no file is copied back");
    }
    return Reader(image, before).read();
}

} // namespace r2run::qemu
