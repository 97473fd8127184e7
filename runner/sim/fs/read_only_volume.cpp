#include "sim/fs/read_only_volume.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "posix.hpp"
#include "sim/fs/path.hpp"
#include "sim/fs/short_name.hpp"

namespace r2run::sim {
namespace {

constexpr std::uint64_t block_size = 2048;
constexpr std::uint64_t capacity = std::uint64_t{700} << 20;
constexpr std::size_t most_entries = 65535;

} // namespace

ReadOnlyVolume::ReadOnlyVolume(const std::optional<std::filesystem::path>& folder) {
    if (!folder) {
        return;
    }
    root_.path = *folder;
    std::size_t entries = 0;
    for (std::vector<Node*> pending{&root_}; !pending.empty();) {
        Node& directory = *pending.back();
        pending.pop_back();
        for (const auto& entry : std::filesystem::directory_iterator(directory.path)) {
            if (entry.is_symlink() || !(entry.is_directory() || entry.is_regular_file())) {
                report(fmt::format("leaving out {}: not a plain file or folder", entry.path().string()));
                continue;
            }
            const auto [child, is_new] = directory.children.emplace(
                to_lower(entry.path().filename().string()),
                Node{.path = entry.path(),
                     .is_directory = entry.is_directory(),
                     .size = entry.is_directory() ? block_size : entry.file_size()});
            if (!is_new) {
                throw std::runtime_error(fmt::format("{} and {} have the same name on r2, which ignores case",
                                                     child->second.path.string(), entry.path().string()));
            }
            total_bytes_ += (child->second.size + block_size - 1) / block_size * block_size;
            if (total_bytes_ > capacity || ++entries > most_entries) {
                throw std::runtime_error(fmt::format("{} holds more than {} MiB or {} files",
                                                     folder->string(), capacity >> 20, most_entries));
            }
            if (entry.is_directory()) {
                pending.push_back(&child->second);
            }
        }
    }
}

const ReadOnlyVolume::Node* ReadOnlyVolume::find(std::string_view path) const {
    const Node* node = &root_;
    for (const std::string_view name : split(path, '/')) {
        const auto child = node->children.find(to_lower(name));
        if (child == node->children.end()) {
            return nullptr;
        }
        node = &child->second;
    }
    return node;
}

std::size_t ReadOnlyVolume::read(const Node& file, std::uint64_t offset, std::span<std::byte> buffer) {
    if (offset >= file.size) {
        return 0;
    }
    const Fd fd(checked(open(file.path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC), file.path.native()));
    const std::size_t count = std::min(buffer.size(), file.size - offset);
    return static_cast<std::size_t>(
        checked(pread(fd.get(), buffer.data(), count, static_cast<off_t>(offset)), file.path.native()));
}

} // namespace r2run::sim
