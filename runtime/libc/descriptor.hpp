#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <span>

namespace r2::libc {

/// Sets `errno`, and gives what a C function returns on failure.
inline int fail_with(int error) noexcept {
    errno = error;
    return -1;
}

/// An open file, with the C functions' conventions. Only `open` makes one, so a program that does not call it
/// links no file code.
class Descriptor {
public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    virtual ~Descriptor() = default;

    virtual ssize_t read(std::span<std::byte> buffer) noexcept = 0;
    virtual ssize_t write(std::span<const std::byte> data) noexcept = 0;
    virtual off_t seek(off_t offset, int origin) noexcept = 0;
    virtual int describe(struct stat& status) noexcept = 0;
    virtual int resize(off_t size) noexcept = 0;
    virtual int sync() noexcept = 0;
    virtual int close() noexcept = 0;
};

/// The numbers below this are the keyboard and the screen.
inline constexpr int first_file = 3;

inline bool is_console(int number) noexcept {
    return number >= 0 && number < first_file;
}

/// Owns the open files, by number.
inline constinit std::array<Descriptor*, 256> descriptors{};

/// Null, with `errno` set, unless `number` is an open file.
Descriptor* find_file(int number) noexcept;

} // namespace r2::libc
