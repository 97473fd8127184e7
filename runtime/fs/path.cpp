#include "path.hpp"

#include <algorithm>

#include "../core/retry.hpp"
#include "../core/try.hpp"

namespace r2::fs::detail {
namespace {

// The kernel would cut a long name, so that different names become one file, and checks no character.
Result<> check_fat_name(std::string_view name) {
    const std::string_view base = base_of(name);
    const std::string_view extension = name.substr(std::min(base.size() + 1, name.size()));
    const auto is_allowed = [](char character) {
        return character > ' ' && character <= '~' &&
               !std::string_view("\"*+,./:;<=>?[\\]|").contains(character);
    };
    if (base.empty() || name.ends_with('.') || !std::ranges::all_of(base, is_allowed) ||
        !std::ranges::all_of(extension, is_allowed)) {
        return fail(Error::invalid_name);
    }
    if (base.size() > sizeof abi::FatEntry::name || extension.size() > sizeof abi::FatEntry::ext) {
        return fail(Error::name_too_long);
    }
    return {};
}

} // namespace

Result<std::span<const abi::MountInfo>> mount_table() {
    static constinit std::array<abi::MountInfo, abi::max_mounts> storage{};
    static constinit std::span<abi::MountInfo> mounts;
    if (mounts.data() == nullptr) {
        const auto all = R2_TRY(
            r2::detail::retry_while_locked([] { return abi::list_mounts(storage); }, abi::Error::failed));
        const auto dropped =
            std::ranges::remove_if(all, [](const abi::MountInfo& mount) { return mount.path_len <= 1; });
        mounts = {all.begin(), dropped.begin()};
    }
    return mounts;
}

char to_upper(char character) noexcept {
    return character >= 'a' && character <= 'z' ? static_cast<char>(character - 'a' + 'A') : character;
}

bool same_name(std::string_view left, std::string_view right) noexcept {
    return std::ranges::equal(left, right, {}, to_upper, to_upper);
}

Result<Path> Path::floppy() {
    const auto mounts = R2_TRY(mount_table());
    const auto mount = std::ranges::find(mounts, abi::FsType::fat12, &abi::MountInfo::fs_type);
    if (mount == mounts.end()) {
        return fail(std::errc::no_such_device);
    }
    return Path().follow(mount->path_view());
}

Result<Path> Path::follow(std::string_view steps) const {
    Path path = *this;
    while (!steps.empty()) {
        const std::string_view step = steps.substr(0, steps.find('/'));
        steps.remove_prefix(std::min(step.size() + 1, steps.size()));
        if (step == "..") {
            path = path.parent();
        } else if (!step.empty() && step != ".") {
            path = R2_TRY(path.child(step));
        }
    }
    return path;
}

Result<Path> Path::child(std::string_view name) const {
    if (is_on_fat()) {
        R2_TRY(check_fat_name(name));
    } else if (name.contains('\0')) {
        return fail(Error::invalid_name);
    }
    if (length_ + 1 + name.size() > max_length) {
        return fail(Error::path_too_long);
    }
    Path path = *this;
    path.text_[path.length_++] = '/';
    for (const char character : name) {
        path.text_[path.length_++] = is_on_fat() ? to_upper(character) : character;
    }
    for (const abi::MountInfo& mount : R2_TRY(mount_table())) {
        // Level 1 recognises a mount only in its own spelling.
        if (same_name(path.spelled(), mount.path_view())) {
            std::ranges::copy(mount.path_view(), path.text_.begin());
            path.mount_ = &mount;
        }
    }
    return path;
}

Path Path::parent() const noexcept {
    Path path;
    path.length_ = length_ == 0 ? 0 : spelled().rfind('/');
    std::copy_n(text_.begin(), path.length_, path.text_.begin());
    path.mount_ = is_mount_point() ? nullptr : mount_;
    return path;
}

bool Path::encloses(std::string_view other) const noexcept {
    return other.size() > length_ + 1 && other[length_] == '/' &&
           same_name(spelled(), other.substr(0, length_));
}

} // namespace r2::fs::detail
