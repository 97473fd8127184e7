#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace r2run::sim {

/// A host folder as the CD or the boot archive. Names ignore case, and only plain files and folders exist,
/// so no path leads outside. Files are read when asked for, since a CD can be large.
class ReadOnlyVolume {
public:
    struct Node {
        std::filesystem::path path;
        bool is_directory = true;
        std::uint64_t size = 0;
        std::map<std::string, Node> children{}; ///< By lower-case name.
    };

    /// Without a folder the volume is empty. Throws std::runtime_error if it holds more than a CD could.
    explicit ReadOnlyVolume(const std::optional<std::filesystem::path>& folder);

    /// Null if there is no such path.
    [[nodiscard]] const Node* find(std::string_view path) const;

    /// Returns the count read, which is short at the end of the file.
    static std::size_t read(const Node& file, std::uint64_t offset, std::span<std::byte> buffer);

    [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

private:
    Node root_;
    std::uint64_t total_bytes_ = 0;
};

} // namespace r2run::sim
