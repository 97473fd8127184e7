// The calls that take a path. std::filesystem is built on them.

#include <dirent.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

#include <cstdio>
#include <cstring>

#include "../core/try.hpp"
#include "file_calls.hpp"

namespace fs = r2::fs;
using r2::fail;
using r2::Result;
using r2::libc::c_call;
using r2::libc::fail_with;

struct __r2_dir { // <dirent.h> names it
    std::string path;
    fs::PartialListing listing;
    std::size_t next = 0;
    dirent current{};
};

namespace {

int remove_if_kind(const char* path, bool directory) {
    return c_call([&]() -> Result<> {
        if (R2_TRY(fs::status(path)).is_directory != directory) {
            return fail(directory ? std::errc::not_a_directory : std::errc::is_a_directory);
        }
        return fs::remove(path);
    });
}

// No kernel stores permissions, so the only ones that can be set are those that a file has: reading, and
// writing if its disk allows that.
int accept_permissions(const struct stat& status, mode_t mode) {
    return (mode & S_IRUSR) != 0 && ((mode ^ status.st_mode) & S_IWUSR) == 0 ? 0 : fail_with(ENOTSUP);
}

} // namespace

extern "C" {

int stat(const char* path, struct stat* result) {
    return c_call([&]() -> Result<> {
        const auto status = fs::status(path);
        // A name that no file can have is missing, so that std::filesystem::exists answers and does not
        // throw.
        if (!status &&
            (status.error() == fs::Error::name_too_long || status.error() == fs::Error::invalid_name)) {
            return fail(std::errc::no_such_file_or_directory);
        }
        *result = r2::libc::to_stat(R2_TRY(fs::absolute(path)), R2_TRY(status));
        return {};
    });
}

int lstat(const char* path, struct stat* result) {
    return stat(path, result);
}

int access(const char* path, int mode) {
    struct stat status{};
    if (stat(path, &status) != 0) {
        return -1;
    }
    return (mode & W_OK) != 0 && (status.st_mode & S_IWUSR) == 0 ? fail_with(EROFS) : 0;
}

int chmod(const char* path, mode_t mode) {
    struct stat status{};
    return stat(path, &status) == 0 ? accept_permissions(status, mode) : -1;
}

// std::filesystem::copy_file gives a copy its source's permissions, and must work from the CD too.
int fchmod(int number, mode_t /*mode*/) {
    return r2::libc::find_file(number) != nullptr ? 0 : -1;
}

int unlink(const char* path) {
    return remove_if_kind(path, false);
}

int rmdir(const char* path) {
    return remove_if_kind(path, true);
}

int remove(const char* path) {
    return c_call([&] { return fs::remove(path); });
}

// newlib's rename calls this.
int _rename(const char* from, const char* to) {
    return c_call([&] { return fs::rename(from, to); });
}

int mkdir(const char* path, mode_t /*mode*/) {
    return c_call([&] { return fs::create_directory(path); });
}

int truncate(const char* path, off_t size) {
    return size < 0 ? fail_with(EINVAL) : c_call([&]() -> Result<> {
        fs::File file = R2_TRY(fs::File::open(path, fs::mode::update));
        R2_TRY(file.resize(static_cast<std::uint64_t>(size)));
        return file.close();
    });
}

int chdir(const char* path) {
    return c_call([&] { return fs::change_directory(path); });
}

char* getcwd(char* buffer, std::size_t size) {
    const int outcome = c_call([&]() -> Result<> {
        const std::string path = R2_TRY(fs::current_directory());
        if (path.size() >= size && (buffer != nullptr || size != 0)) {
            return fail(std::errc::result_out_of_range);
        }
        if (buffer == nullptr) {
            buffer = static_cast<char*>(std::malloc(std::max(size, path.size() + 1)));
        }
        if (buffer == nullptr) {
            return fail(std::errc::not_enough_memory);
        }
        std::memcpy(buffer, path.c_str(), path.size() + 1);
        return {};
    });
    return outcome == 0 ? buffer : nullptr;
}

long pathconf(const char* /*path*/, int name) {
    return name == _PC_PATH_MAX ? long{fs::detail::Path::max_length + 1} : fail_with(EINVAL);
}

int statvfs(const char* path, struct statvfs* result) {
    return c_call([&]() -> Result<> {
        const fs::Space space = R2_TRY(fs::space(path));
        *result = {};
        result->f_bsize = result->f_frsize = r2::abi::sector_size;
        result->f_blocks = static_cast<fsblkcnt_t>(space.total / r2::abi::sector_size);
        result->f_bfree = result->f_bavail = static_cast<fsblkcnt_t>(space.free / r2::abi::sector_size);
        return {};
    });
}

DIR* opendir(const char* path) {
    auto directory = std::unique_ptr<DIR>();
    c_call([&]() -> Result<> {
        directory = std::make_unique<DIR>(R2_TRY(fs::absolute(path)), R2_TRY(fs::list_partial(path)));
        return {};
    });
    return directory.release();
}

// Where the kernel may have left entries out, the listing ends with EOVERFLOW.
dirent* readdir(DIR* directory) {
    if (directory->next == directory->listing.entries.size()) {
        errno = directory->listing.is_complete ? errno : EOVERFLOW;
        return nullptr;
    }
    const fs::Entry& entry = directory->listing.entries[directory->next++];
    directory->current = {};
    directory->current.d_ino = static_cast<ino_t>(directory->next);
    directory->current.d_type = entry.is_directory ? DT_DIR : DT_REG;
    entry.name.copy(directory->current.d_name, sizeof directory->current.d_name - 1);
    return &directory->current;
}

void rewinddir(DIR* directory) {
    directory->next = 0;
    directory->listing = fs::detail::without_throwing([&] {
                             return fs::list_partial(directory->path);
                         }).value_or(fs::PartialListing());
}

int closedir(DIR* directory) {
    delete directory;
    return 0;
}

// No kernel has links or sets times.

int link(const char* /*target*/, const char* /*path*/) {
    return fail_with(ENOTSUP);
}

int symlink(const char* /*target*/, const char* /*path*/) {
    return fail_with(ENOTSUP);
}

ssize_t readlink(const char* path, char* /*buffer*/, std::size_t /*size*/) {
    return access(path, F_OK) == 0 ? fail_with(EINVAL) : -1;
}

int utime(const char* /*path*/, const utimbuf* /*times*/) {
    return fail_with(ENOTSUP);
}

} // extern "C"
