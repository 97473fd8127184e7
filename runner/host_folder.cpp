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

void HostFolder::write_back(const FileTree& after, Run run) {
    std::string failures;
    const auto attempt = [&](const std::string& key, const auto& action) {
        try {
            action();
            return true;
        } catch (const std::runtime_error& error) {
            failures += fmt::format("\n  {}: {}", key, error.what());
            return false;
        }
    };
    for (const auto& [key, contents] : after) {
        const auto old = files_.find(key);
        const bool differs = old == files_.end() || old->second != contents;
        if (differs && !attempt(key, [&] { save(key, contents, run); }) && contents) {
            attempt(key, [&] { failures += "; the program's is in " + save_aside(key, *contents).native(); });
        }
    }
    // A rename is a save and a removal, so removals wait until everything is safe.
    if (failures.empty() && run == Run::finished) {
        std::vector<std::string> gone;
        std::ranges::set_difference(files_ | std::views::keys, after | std::views::keys,
                                    std::back_inserter(gone));
        for (const std::string& key : gone | std::views::reverse) {
            attempt(key, [&] { remove(key); });
        }
    }
    if (!failures.empty()) {
        refuse("cannot make all of the program's changes in {}:{}", root_.native(), failures);
    }
}

void HostFolder::require_replaceable(const std::string& key) const {
    const fs::path& path = host_paths_.at(key);
    const std::optional<Bytes>& before = files_.at(key);
    const auto status = fs::symlink_status(path);
    if (!fs::exists(status)) {
        return;
    }
    const bool is_as_before = before ? fs::is_regular_file(status) && fs::file_size(path) == before->size() &&
                                           read_file(path, capacity_) == *before
                                     : fs::is_directory(status);
    if (!is_as_before) {
        refuse("{} has changed on the host meanwhile, and stays", path.native());
    }
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) {
        refuse("{} is read-only, and stays", path.native());
    }
}

fs::path HostFolder::save_aside(std::string key, const Bytes& contents) const {
    std::ranges::replace(key, '/', '_');
    fs::path path = root_ / (key + ".r2run");
    for (int copy = 2; fs::exists(fs::symlink_status(path)); ++copy) {
        path = root_ / fmt::format("{}.r2run{}", key, copy);
    }
    replace_file(path, contents);
    return path;
}

void HostFolder::save(const std::string& key, const std::optional<Bytes>& contents, Run run) {
    if (const auto old = files_.find(key); old != files_.end() && old->second && contents) {
        require_replaceable(key);
    } else if (old != files_.end()) { // A file has become a directory, or the reverse.
        if (run == Run::cut_short) {
            refuse("{} is in the way", host_paths_.at(key).native());
        }
        remove(key);
    }
    auto known = host_paths_.find(key);
    fs::path path;
    if (known != host_paths_.end()) {
        path = known->second;
    } else {
        const fs::path relative(key);
        const auto parent = host_paths_.find(relative.parent_path());
        if (relative.has_parent_path() &&
            (parent == host_paths_.end() || !fs::is_directory(fs::symlink_status(parent->second)))) {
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
    require_replaceable(key);
    // A folder stays if it still holds something that the program never saw.
    if (const fs::path& path = host_paths_.at(key); !fs::is_directory(path) || fs::is_empty(path)) {
        fs::remove(path);
    }
    host_paths_.erase(key);
    files_.erase(key);
}

} // namespace r2run
