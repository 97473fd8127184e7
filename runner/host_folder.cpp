#include "host_folder.hpp"

#include <ranges>

#include "text.hpp"

namespace r2run {
namespace {

namespace fs = std::filesystem;

bool is_short_name(std::string_view name) {
    std::string_view extension = name;
    const std::string_view base = take_until(extension, ".");
    return !base.empty() && !name.ends_with('.') && base.size() <= max_base_length &&
           extension.size() <= max_extension_length && std::ranges::all_of(base, is_short_name_character) &&
           std::ranges::all_of(extension, is_short_name_character);
}

std::string escaped(std::string_view field) {
    std::string result;
    for (const char character : field) {
        result += is_short_name_character(character)
                      ? std::string(1, character)
                      : fmt::format("%{:02X}", static_cast<unsigned char>(character));
    }
    return result;
}

std::string_view unpadded(std::string_view field) {
    return field.substr(0, field.find_last_not_of(' ') + 1);
}

} // namespace

bool is_short_name_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("!#$%&'()-@^_`{}~").contains(character);
}

std::string host_name(std::string_view base, std::string_view extension) {
    const std::string name = escaped(unpadded(base).empty() ? " " : unpadded(base));
    return unpadded(extension).empty() ? name : name + '.' + escaped(unpadded(extension));
}

std::string unused_key(const FileTree& files, const std::string& key) {
    std::string candidate = key;
    for (int copy = 2; files.contains(candidate); ++copy) {
        candidate = fmt::format("{}~{}", key, copy);
    }
    return candidate;
}

HostFolder::HostFolder(fs::path root, std::size_t capacity, Misfit misfit)
    : root_(std::move(root)), capacity_(capacity), misfit_(misfit) {
    read_directory(root_, "");
}

void HostFolder::read_directory(const fs::path& directory, const std::string& prefix) {
    for (const auto& entry : fs::directory_iterator(directory)) {
        const fs::path& path = entry.path();
        if (entry.is_symlink() || !(entry.is_regular_file() || entry.is_directory())) {
            leave_out(path, "not a plain file or folder");
            continue;
        }
        if (!is_short_name(path.filename().native())) {
            leave_out(path, "not an 8.3 name");
            continue;
        }
        const std::string key = prefix + upper_case(path.filename().native());
        if (const auto [twin, is_new] = host_paths_.emplace(key, path); !is_new) {
            refuse("{} and {} would both be {} on r2", twin->second.native(), path.native(), key);
        }
        if (entry.is_directory()) {
            files_.emplace(key, std::nullopt);
            read_directory(path, key + '/');
            continue;
        }
        size_ += entry.file_size();
        if (size_ > capacity_) {
            refuse("{} does not fit: the volume holds {} bytes", root_.native(), capacity_);
        }
        files_.emplace(key, read_file(path, capacity_));
    }
}

void HostFolder::leave_out(const fs::path& path, std::string_view reason) const {
    if (misfit_ == Misfit::refuse) {
        refuse("{}: {}", path.native(), reason);
    }
    report(fmt::format("leaving out {}: {}", path.native(), reason));
}

void HostFolder::write_back(const FileTree& after) {
    std::string failures;
    for (const auto& [key, contents] : after) {
        try {
            if (const auto old = files_.find(key); old == files_.end() || old->second != contents) {
                save(key, contents);
            }
        } catch (const std::runtime_error& error) {
            failures += fmt::format("\n  {}: {}", key, error.what());
        }
    }
    // A rename is a save and a removal, so removals wait until everything is safe.
    if (!failures.empty()) {
        refuse("cannot save the program's files in {}:{}", root_.native(), failures);
    }
    std::vector<std::string> gone;
    std::ranges::set_difference(files_ | std::views::keys, after | std::views::keys,
                                std::back_inserter(gone));
    for (const std::string& key : gone) {
        remove(key);
    }
}

void HostFolder::save(const std::string& key, const std::optional<Bytes>& contents) {
    if (const auto old = files_.find(key); old != files_.end() && !(old->second && contents)) {
        remove(key); // A file has become a directory, or the reverse.
    }
    auto known = host_paths_.find(key);
    fs::path path;
    if (known != host_paths_.end()) {
        path = known->second;
    } else {
        const fs::path relative(key);
        const auto parent = host_paths_.find(relative.parent_path());
        if (relative.has_parent_path() && parent == host_paths_.end()) {
            refuse("its folder is missing");
        }
        path = (relative.has_parent_path() ? parent->second : root_) / relative.filename();
        const auto status = fs::symlink_status(path);
        if (fs::exists(status) && (contents || !fs::is_directory(status))) {
            refuse("{} is in the way", path.native());
        }
    }
    if (contents) {
        replace_file(path, *contents);
    } else {
        fs::create_directory(path);
    }
    host_paths_[key] = path;
    files_[key] = contents;
}

void HostFolder::remove(const std::string& key) {
    const std::string prefix = key + '/';
    for (auto child = files_.lower_bound(prefix); child != files_.end() && child->first.starts_with(prefix);
         child = files_.lower_bound(prefix)) {
        remove(std::string(child->first));
    }
    if (const auto known = host_paths_.extract(key)) {
        // A folder stays if it still holds something that the program never saw.
        if (const fs::path& path = known.mapped(); !fs::is_directory(path) || fs::is_empty(path)) {
            fs::remove(path);
        }
    }
    files_.erase(key);
}

} // namespace r2run
