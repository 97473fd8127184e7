// The calls on a descriptor, but for `read`, which has the keyboard behind it.

#include "descriptor.hpp"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include <r2/console.hpp>

#include "../core/console_state.hpp"

using r2::libc::Descriptor;
using r2::libc::fail_with;
using r2::libc::find_file;
using r2::libc::is_console;

Descriptor* r2::libc::find_file(int number) noexcept {
    const auto index = static_cast<std::size_t>(number);
    Descriptor* file = index < descriptors.size() ? descriptors[index] : nullptr;
    if (file == nullptr) {
        errno = is_console(number) ? ESPIPE : EBADF;
    }
    return file;
}

extern "C" {

_READ_WRITE_RETURN_TYPE write(int number, const void* data, std::size_t size) {
    if (is_console(number)) {
        r2::console::write({static_cast<const char*>(data), size});
        r2::console::flush();
        return static_cast<_READ_WRITE_RETURN_TYPE>(size);
    }
    Descriptor* file = find_file(number);
    return file != nullptr ? static_cast<_READ_WRITE_RETURN_TYPE>(
                                 file->write({static_cast<const std::byte*>(data), size}))
                           : -1;
}

off_t lseek(int number, off_t offset, int origin) {
    Descriptor* file = find_file(number);
    return file != nullptr ? file->seek(offset, origin) : -1;
}

int fstat(int number, struct stat* status) {
    if (is_console(number)) {
        // stdio asks this just before it starts to buffer a stream.
        r2::detail::flush_stdout = [] { static_cast<void>(std::fflush(stdout)); };
        *status = {};
        status->st_mode = S_IFCHR;
        status->st_blksize = 1024;
        return 0;
    }
    Descriptor* file = find_file(number);
    return file != nullptr ? file->describe(*status) : -1;
}

int isatty(int number) {
    if (is_console(number)) {
        return 1;
    }
    errno = ENOTTY;
    return 0;
}

int ftruncate(int number, off_t size) {
    Descriptor* file = find_file(number);
    return file != nullptr ? file->resize(size) : -1;
}

int fsync(int number) {
    Descriptor* file = find_file(number);
    return file != nullptr ? file->sync() : -1;
}

int close(int number) {
    if (is_console(number)) {
        return 0;
    }
    Descriptor* file = find_file(number);
    if (file == nullptr) {
        return -1;
    }
    const int result = file->close();
    delete std::exchange(r2::libc::descriptors[static_cast<std::size_t>(number)], nullptr);
    return result;
}

} // extern "C"
