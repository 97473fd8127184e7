#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "posix.hpp"

/// How a host folder appears on a FAT volume, and how changes find their way back.
namespace r2run {

inline constexpr std::size_t max_base_length = 8;
inline constexpr std::size_t max_extension_length = 3;

/// The room for file contents on a 1.44 MB floppy.
inline constexpr std::size_t floppy_capacity = std::size_t{2847} * 512;

[[nodiscard]] bool is_short_name_character(char character);

/// Makes one harmless path component of a directory entry's space-padded fields. The kernel lets any byte
/// into a name, slashes included; those that FAT forbids become %XX.
[[nodiscard]] std::string host_name(std::string_view base, std::string_view extension);

/// A volume's contents by path, such as "SUB/A.TXT". An entry without bytes is a directory.
using FileTree = std::map<std::string, std::optional<Bytes>>;

/// Level 1 can give two entries one name. The later ones become NAME~2, NAME~3 and so on.
[[nodiscard]] std::string unused_key(const FileTree& files, const std::string& key);

class HostFolder {
public:
    enum class Misfit : std::uint8_t { warn, refuse };

    /// Reads the folder. It leaves out, with a warning, what FAT cannot hold: names that are not 8.3,
    /// symbolic links and special files. It refuses more than `capacity` bytes, and names that differ only in
    /// case.
    HostFolder(std::filesystem::path root, std::size_t capacity, Misfit misfit = Misfit::warn);

    [[nodiscard]] const FileTree& files() const { return files_; }

    enum class Run : std::uint8_t { finished, cut_short };

    /// Makes the folder match `after`, touching only what differs from files(). Names keep their spelling on
    /// the host. What was left out, is read-only or has changed on the host is neither replaced nor removed.
    /// If a file cannot be saved, it goes to NAME.r2run; the rest is saved, nothing is removed, and this
    /// throws. A run that was cut short removes nothing, since it may have been halfway through replacing a
    /// file.
    void write_back(const FileTree& after, Run run = Run::finished);

private:
    void read_directory(const std::filesystem::path& directory, const std::string& prefix);
    void leave_out(const std::filesystem::path& path, std::string_view reason) const;
    void save(const std::string& key, const std::optional<Bytes>& contents, Run run);
    void remove(const std::string& key);
    void require_replaceable(const std::string& key) const;
    [[nodiscard]] std::filesystem::path save_aside(std::string key, const Bytes& contents) const;

    std::filesystem::path root_;
    std::size_t capacity_;
    Misfit misfit_;
    std::size_t size_ = 0;
    FileTree files_;
    std::map<std::string, std::filesystem::path> host_paths_;
};

} // namespace r2run
