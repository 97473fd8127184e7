#pragma once

#include <array>
#include <span>
#include <string_view>

#include <r2/abi.hpp>
#include <r2/fs.hpp>

namespace r2::fs::detail {

/// The kernel's mounts, without `/`. They never change while the machine runs.
Result<std::span<const abi::MountInfo>> mount_table();

inline bool is_fat(const abi::MountInfo& mount) noexcept {
    return mount.fs_type == abi::FsType::fat12 || mount.fs_type == abi::FsType::ram_disk;
}

bool same_name(std::string_view left, std::string_view right) noexcept;
char to_upper(char character) noexcept;

/// The part of a FAT name before its dot.
inline std::string_view base_of(std::string_view name) noexcept {
    return name.substr(0, name.find('.'));
}

/// An absolute path that the kernel will neither cut nor misread. The default is `/`.
///
/// The text lies within the object. Level 1 may refuse one on the heap, so a function that hands a path to
/// the kernel works on a copy.
class Path {
public:
    static constexpr std::size_t max_length = 63;

    /// Where the floppy is mounted.
    static Result<Path> floppy();

    /// Follows `steps`, which may hold slashes, `.` and `..`. A leading slash means nothing special.
    [[nodiscard]] Result<Path> follow(std::string_view steps) const;
    [[nodiscard]] Result<Path> child(std::string_view name) const;
    [[nodiscard]] Path parent() const noexcept;

    [[nodiscard]] std::string_view text() const noexcept { return length_ == 0 ? "/" : spelled(); }
    [[nodiscard]] const char* c_str() const noexcept { return length_ == 0 ? "/" : text_.data(); }
    /// The last component. A NUL follows it.
    [[nodiscard]] std::string_view name() const noexcept {
        return spelled().substr(spelled().rfind('/') + 1);
    }

    /// False for `/`, `/mnt` and everything else that is on no disk.
    [[nodiscard]] bool is_mounted() const noexcept { return mount_ != nullptr; }
    [[nodiscard]] bool is_mount_point() const noexcept { return is_mounted() && length_ == mount_->path_len; }
    /// FAT is the only format that can be written.
    [[nodiscard]] bool is_on_fat() const noexcept { return is_mounted() && is_fat(*mount_); }
    /// Whether `other`, an absolute path, lies somewhere below this one.
    [[nodiscard]] bool encloses(std::string_view other) const noexcept;

    bool operator==(const Path& other) const noexcept { return same_name(spelled(), other.spelled()); }

private:
    [[nodiscard]] std::string_view spelled() const noexcept { return {text_.data(), length_}; }

    std::array<char, max_length + 1> text_{};
    std::size_t length_ = 0;
    const abi::MountInfo* mount_ = nullptr;
};

} // namespace r2::fs::detail
