#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "../core/try.hpp"
#include "file_calls.hpp"

namespace r2::libc {
namespace {

class FileDescriptor final : public Descriptor {
public:
    Result<> open(const char* path, fs::Mode mode) {
        file_ = R2_TRY(fs::File::open(path, mode));
        is_read_only_ = !R2_TRY(fs::detail::Path().follow(file_.path())).is_on_fat();
        return {};
    }

    ssize_t read(std::span<std::byte> buffer) noexcept override {
        return c_call([&] { return file_.read(buffer); });
    }

    ssize_t write(std::span<const std::byte> data) noexcept override {
        return c_call([&]() -> Result<std::size_t> {
            const Result<> written = file_.write(data);
            // On level 1 `close` fails too, also at exit, and reports it.
            if (!written && written.error() != std::errc::bad_file_descriptor && abi::has_ranged_write()) {
                report_once(file_.path(), written.error());
            }
            R2_TRY(written);
            return data.size();
        });
    }

    off_t seek(off_t offset, int origin) noexcept override {
        return c_call([&]() -> Result<off_t> {
            const std::uint64_t size = origin == SEEK_END ? R2_TRY(file_.size()) : 0;
            file_.seek(R2_TRY(seek_target(offset, origin, file_.position(), size)));
            return file_.position();
        });
    }

    int describe(struct stat& status) noexcept override {
        return c_call([&]() -> Result<> {
            status = to_stat(file_.path(), {.is_read_only = is_read_only_, .size = R2_TRY(file_.size())});
            return {};
        });
    }

    int resize(off_t size) noexcept override {
        return size < 0 ? fail_with(EINVAL)
                        : c_call([&] { return file_.resize(static_cast<std::uint64_t>(size)); });
    }

    int sync() noexcept override {
        return c_call([&] { return file_.sync(); });
    }

    int close() noexcept override {
        return c_call([&]() -> Result<> {
            const fs::detail::Path path = R2_TRY(fs::detail::Path().follow(file_.path()));
            const Result<> closed = file_.close();
            if (!closed) {
                report_once(path.text(), closed.error());
            }
            return closed;
        });
    }

private:
    // A stream drops the error when it is flushed by its destructor or at exit.
    void report_once(std::string_view path, std::error_code error) noexcept {
        if (!std::exchange(has_reported_, true)) {
            fs::detail::report_loss(path, error);
        }
    }

    fs::File file_;
    bool has_reported_ = false;
    bool is_read_only_ = false;
};

fs::Mode mode_for(int flags) {
    const auto has = [flags](int flag) { return (flags & flag) == flag; };
    return {.read = (flags & O_ACCMODE) != O_WRONLY,
            .write = (flags & O_ACCMODE) != O_RDONLY,
            .append = has(O_APPEND),
            .create = has(O_CREAT),
            .truncate = has(O_TRUNC),
            .exclusive = has(O_CREAT | O_EXCL)};
}

} // namespace

struct stat to_stat(std::string_view absolute_path, const fs::Status& status) noexcept {
    std::array<char, fs::detail::Path::max_length> folded{};
    const auto* end = std::ranges::transform(absolute_path, folded.data(), fs::detail::to_upper).out;
    struct stat result{};
    result.st_ino = std::hash<std::string_view>()({folded.data(), end});
    result.st_mode =
        (status.is_directory ? S_IFDIR | 0555 : S_IFREG | 0444) | (status.is_read_only ? 0 : 0222);
    result.st_nlink = 1;
    result.st_size = static_cast<off_t>(status.size);
    result.st_blksize = 32 * 1024; // stdio's buffer
    result.st_blocks = (result.st_size + 511) / 512;
    return result;
}

} // namespace r2::libc

extern "C" int open(const char* path, int flags, ...) {
    using namespace r2;
    return static_cast<int>(libc::c_call([&]() -> Result<long> {
        const auto slot =
            std::find(libc::descriptors.begin() + libc::first_file, libc::descriptors.end(), nullptr);
        if (slot == libc::descriptors.end()) {
            return fail(std::errc::too_many_files_open);
        }
        auto descriptor = std::make_unique<libc::FileDescriptor>();
        R2_TRY(descriptor->open(path, libc::mode_for(flags)));
        *slot = descriptor.release();
        return slot - libc::descriptors.begin();
    }));
}
