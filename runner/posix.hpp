#pragma once

#include <poll.h>

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace r2run {

using Bytes = std::vector<std::byte>;
using Clock = std::chrono::steady_clock;

/// Passes a system call's result through, or throws std::system_error with errno and `what`.
template <class T>
T checked(T result, std::string_view what) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), std::string(what));
    }
    return result;
}

/// Owns a file descriptor.
class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(const Fd&) = delete;
    Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Fd& operator=(const Fd&) = delete;
    Fd& operator=(Fd&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd();

    [[nodiscard]] int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_ = -1;
};

/// open(2), close-on-exec; the error names the file.
[[nodiscard]] Fd open_file(const std::filesystem::path& path, int flags);

/// Two connected, blocking Unix sockets of the given type.
[[nodiscard]] std::pair<Fd, Fd> socket_pair(int type);

void set_nonblocking(const Fd& fd);

/// Waits until a descriptor is ready, a signal arrives or the deadline passes.
void poll_until(std::span<pollfd> fds, Clock::time_point deadline);

/// Reads a whole file or pipe, and refuses one of more than `limit` bytes.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path, std::size_t limit);

void write_file(const std::filesystem::path& path, std::span<const std::byte> data);

/// Like write_file, but the old contents stay until the new ones are whole.
void replace_file(const std::filesystem::path& path, std::span<const std::byte> data);

/// Writes everything to a blocking descriptor; `what` names it in the error.
void write_all(int fd, std::span<const std::byte> data, std::string_view what);

/// Tells the user something on standard error, in r2run's name.
void report(std::string_view message);

[[nodiscard]] inline std::string_view as_text(std::span<const std::byte> data) {
    return {reinterpret_cast<const char*>(data.data()), data.size()};
}

[[nodiscard]] inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

} // namespace r2run
