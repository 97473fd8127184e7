#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <r2/result.hpp>

/// Files and directories. `fopen`, `std::fstream` and `std::filesystem` are built on this.
///
/// Paths are absolute (`/mnt/fat/SCORE.DAT`) or relative to this program's own working directory. Case does
/// not matter. ABI level 1 can store only files of exactly 512 bytes.
namespace r2::fs {

/// Causes that `std::errc` does not name. Each still compares equal to the nearest `std::errc`.
enum class Error {
    name_too_long = 1,
    invalid_name,
    path_too_long,
    /// The kernel lists 64 entries at most, and level 1 only 14 of a subdirectory.
    directory_too_large,
    only_512_bytes,
    /// The kernel reported success, but the data is not on the disk.
    not_stored,
    unsafe_cluster,
    disk_damaged,
    cannot_prove_empty,
    cannot_create_empty,
    removed_while_open,
    unexpected_end,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

struct Status {
    bool is_directory = false;
    bool is_read_only = false;
    /// 0 for a directory.
    std::uint64_t size = 0;
};

struct Entry {
    std::string name;
    bool is_directory = false;
    std::uint64_t size = 0;
};

/// How to open a file. `mode` has the usual combinations.
struct Mode {
    bool read = false;
    bool write = false;
    /// Every write goes to the end.
    bool append = false;
    bool create = false;
    bool truncate = false;
    /// Fails if the file exists.
    bool exclusive = false;
};

namespace mode {
inline constexpr Mode read{.read = true};
inline constexpr Mode update{.read = true, .write = true};
inline constexpr Mode overwrite{.write = true, .create = true, .truncate = true};
inline constexpr Mode append{.write = true, .append = true, .create = true};
} // namespace mode

namespace detail {
class Draft;
class OpenFile;
} // namespace detail

/// An open file. Writes go to the disk at once, except on level 1, where they wait for `close`.
class File {
public:
    /// Is not open.
    File() = default;

    [[nodiscard]] static Result<File> open(std::string_view path, Mode mode = mode::read);

    File(File&&) noexcept = default;
    File& operator=(File&& other) noexcept;
    /// Closes the file. If that loses data, it says so on the console.
    ~File();

    /// Fills `buffer`, or as much of it as the file has left, and gives the count.
    [[nodiscard]] Result<std::size_t> read(std::span<std::byte> buffer);
    /// Like `read`, but leaves the position alone.
    [[nodiscard]] Result<std::size_t> read_at(std::uint64_t offset, std::span<std::byte> buffer);
    /// Fails with `Error::unexpected_end`, and leaves the position alone, if the file is too short.
    [[nodiscard]] Result<> read_exact(std::span<std::byte> buffer);

    /// Writes all of `data`, or fails.
    [[nodiscard]] Result<> write(std::span<const std::byte> data);
    [[nodiscard]] Result<> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }
    /// Leaves the position alone. A gap past the end is filled with zeros.
    [[nodiscard]] Result<> write_at(std::uint64_t offset, std::span<const std::byte> data);

    [[nodiscard]] std::uint64_t position() const noexcept { return position_; }
    void seek(std::uint64_t offset) noexcept { position_ = offset; }

    [[nodiscard]] Result<std::uint64_t> size();
    /// Cuts the file, or extends it with zeros. No kernel can cut a file, so that copies the part kept.
    [[nodiscard]] Result<> resize(std::uint64_t size);

    /// Makes sure that everything written so far is on the disk.
    [[nodiscard]] Result<> sync();
    /// Like `sync`, and the file is closed whatever the result.
    [[nodiscard]] Result<> close();

    [[nodiscard]] bool is_open() const noexcept { return file_ != nullptr; }
    /// The absolute path. Empty if the file is not open.
    [[nodiscard]] std::string_view path() const noexcept;

private:
    void close_or_report() noexcept;

    std::shared_ptr<detail::OpenFile> file_;
    Mode mode_;
    std::uint64_t position_ = 0;
};

/// Writes a new version of a file beside the old one, and swaps them at `commit`.
///
/// The disk holds one whole version at every step. Without a successful `commit` the old file stays.
class Replacement {
public:
    /// The file need not exist yet.
    [[nodiscard]] static Result<Replacement> begin(std::string_view path);

    Replacement(Replacement&&) noexcept;
    Replacement& operator=(Replacement&&) noexcept;
    ~Replacement();

    /// Small pieces are gathered before they go to the disk. After a failure, `commit` fails too.
    [[nodiscard]] Result<> write(std::span<const std::byte> data);
    [[nodiscard]] Result<> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }

    /// Reads the new version back, and only then gives it the file's name.
    [[nodiscard]] Result<> commit();

private:
    explicit Replacement(std::unique_ptr<detail::Draft> draft) noexcept;

    std::unique_ptr<detail::Draft> draft_;
};

[[nodiscard]] Result<std::vector<std::byte>> read_file(std::string_view path);
[[nodiscard]] Result<std::string> read_text(std::string_view path);

/// Makes `data` the whole file. A failure leaves the old file.
[[nodiscard]] Result<> write_file(std::string_view path, std::span<const std::byte> data);
[[nodiscard]] Result<> write_file(std::string_view path, std::string_view text);

/// Creates the file if need be.
[[nodiscard]] Result<> append_file(std::string_view path, std::span<const std::byte> data);
[[nodiscard]] Result<> append_file(std::string_view path, std::string_view text);

/// Replaces `to` as a `Replacement` does.
[[nodiscard]] Result<> copy_file(std::string_view from, std::string_view to);

/// Replaces a file at `to`, keeping one whole version of both at every step. A directory cannot be moved to
/// another parent.
[[nodiscard]] Result<> rename(std::string_view from, std::string_view to);

/// Removes a file or an empty directory.
[[nodiscard]] Result<> remove(std::string_view path);

[[nodiscard]] Result<> create_directory(std::string_view path);

[[nodiscard]] Result<Status> status(std::string_view path);

/// Fails only where the answer cannot be known.
[[nodiscard]] Result<bool> exists(std::string_view path);

/// Every entry but `.` and `..`, or `Error::directory_too_large` if the kernel may have left some out.
[[nodiscard]] Result<std::vector<Entry>> list(std::string_view directory);

struct PartialListing {
    std::vector<Entry> entries;
    bool is_complete = false;
};

/// As much of a directory as the kernel shows.
[[nodiscard]] Result<PartialListing> list_partial(std::string_view directory);

/// Starts as the machine's, with `/` taken to mean the floppy if there is one.
[[nodiscard]] Result<std::string> current_directory();

/// Affects this program only.
[[nodiscard]] Result<> change_directory(std::string_view path);

/// The one spelling of `path`: absolute, without `.` or `..`, and with FAT names in upper case.
[[nodiscard]] Result<std::string> absolute(std::string_view path);

enum class MountKind : std::uint8_t { floppy, cd, archive, ram_disk, other };

struct Mount {
    std::string path;
    MountKind kind = MountKind::other;
    bool is_read_only = true;
};

[[nodiscard]] Result<std::vector<Mount>> mounts();

struct Space {
    std::uint64_t total = 0;
    std::uint64_t free = 0;
};

/// The bytes of the volume that holds `path`. Needs ABI level 3.
[[nodiscard]] Result<Space> space(std::string_view path);

struct CheckReport {
    std::uint64_t errors = 0;
    std::uint64_t cross_linked_clusters = 0;
    /// These two are absent on level 1, which counts free clusters and free slots among them.
    std::optional<std::uint64_t> orphan_clusters;
    std::optional<std::uint64_t> invalid_entries;
};

/// Has the kernel check the floppy. Nothing is repaired.
[[nodiscard]] Result<CheckReport> check_floppy();

} // namespace r2::fs

template <>
struct std::is_error_code_enum<r2::fs::Error> : std::true_type {};
