#pragma once

#include <memory>
#include <new>
#include <span>

#include "path.hpp"

namespace r2::fs::detail {

/// Runs `work`, and turns an exhausted heap into an error.
template <typename Work>
auto without_throwing(Work work) noexcept -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return fail(std::errc::not_enough_memory);
    }
}

/// Tells the user of lost data whose error no caller may see.
void report_loss(std::string_view path, std::error_code error) noexcept;

/// What all of a program's handles on one file share. The kernel itself has no open files, only paths.
class OpenFile : public std::enable_shared_from_this<OpenFile> {
public:
    /// FAT keeps a size in 32 bits.
    static constexpr std::uint64_t max_size = 0xffff'ffff;

    /// With `mode.write`, `finish_writing` must follow.
    static Result<std::shared_ptr<OpenFile>> open(const Path& path, Mode mode);

    /// Null unless this program has the file open.
    static OpenFile* find(const Path& path) noexcept;
    static bool any_within(const Path& directory) noexcept;

    /// To be called when the file at `path` was deleted or replaced. Its handles fail from then on.
    static void mark_removed(const Path& path) noexcept;

    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    virtual ~OpenFile();

    virtual Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> buffer) = 0;
    Result<> write(std::uint64_t offset, std::span<const std::byte> data);
    virtual Result<std::uint64_t> size() = 0;
    virtual Result<> resize(std::uint64_t size) = 0;
    virtual Result<> sync() = 0;

    /// The last writer's call puts the file on the disk.
    Result<> finish_writing() noexcept;

    /// Deletes the file, with what was not yet stored.
    Result<> remove();

    /// A temporary file is deleted if the program ends while it is open.
    void set_temporary(bool is_temporary) noexcept { is_temporary_ = is_temporary; }

    void set_path(const Path& path) noexcept { path_ = path; }
    [[nodiscard]] const Path& path() const noexcept { return path_; }
    [[nodiscard]] bool is_removed() const noexcept { return is_removed_; }

protected:
    explicit OpenFile(const Path& path) noexcept;

    /// `data` is not empty, and ends within `max_size`.
    virtual Result<> put(std::uint64_t offset, std::span<const std::byte> data) = 0;
    /// Makes the file empty, whether or not it exists. An old file stays on the disk for now.
    virtual void start_empty() = 0;
    /// Forgets changes that could not be stored.
    virtual void revert() noexcept = 0;

private:
    static void finish_all() noexcept;

    static inline constinit OpenFile* newest_ = nullptr;

    Path path_;
    OpenFile* older_;
    unsigned writers_ = 0;
    bool is_removed_ = false;
    bool is_temporary_ = false;
};

/// For kernels that read and write parts of a file.
std::shared_ptr<OpenFile> make_ranged_file(const Path& path);

/// For level 1, where the whole file is held in memory.
std::shared_ptr<OpenFile> make_whole_file(const Path& path);

} // namespace r2::fs::detail
