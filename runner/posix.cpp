#include "posix.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace r2run {

namespace fs = std::filesystem;

Fd::~Fd() {
    if (fd_ >= 0) {
        ::close(fd_);
    }
}

Fd open_file(const fs::path& path, int flags) {
    constexpr mode_t as_umask_allows = 0666;
    return Fd(checked(::open(path.c_str(), flags | O_CLOEXEC, as_umask_allows), path.native()));
}

std::pair<Fd, Fd> socket_pair(int type) {
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    return {Fd(ends[0]), Fd(ends[1])};
}

void set_nonblocking(const Fd& fd) {
    checked(::fcntl(fd.get(), F_SETFL, ::fcntl(fd.get(), F_GETFL) | O_NONBLOCK), "fcntl");
}

void poll_until(std::span<pollfd> fds, Clock::time_point deadline) {
    const auto now = Clock::now();
    const auto wait = std::max(deadline, now) - now;
    const auto seconds = std::chrono::floor<std::chrono::seconds>(wait);
    const timespec limit{.tv_sec = seconds.count(), .tv_nsec = (wait - seconds).count()};
    if (const int ready = ::ppoll(fds.data(), fds.size(), &limit, nullptr); ready < 0 && errno != EINTR) {
        checked(ready, "poll");
    }
}

Bytes read_file(const fs::path& path, std::size_t limit) {
    const Fd file = open_file(path, O_RDONLY);
    const auto refuse_above_limit = [&](std::uintmax_t size) {
        if (size > limit) {
            throw std::runtime_error(fmt::format("{}: larger than {} bytes", path.native(), limit));
        }
    };
    Bytes data;
    if (fs::is_regular_file(path)) {
        const std::uintmax_t size = fs::file_size(path);
        refuse_above_limit(size);
        data.reserve(size);
    }
    std::array<std::byte, std::size_t{32} * 1024> block{};
    while (const auto count = checked(::read(file.get(), block.data(), block.size()), path.native())) {
        data.insert(data.end(), block.begin(), block.begin() + count);
        refuse_above_limit(data.size());
    }
    return data;
}

void write_file(const fs::path& path, std::span<const std::byte> data) {
    write_all(open_file(path, O_WRONLY | O_CREAT | O_TRUNC).get(), data, path.native());
}

void replace_file(const fs::path& path, std::span<const std::byte> data) {
    const fs::path draft = fmt::format("{}.r2run-{}", path.native(), ::getpid());
    const Fd file = open_file(draft, O_WRONLY | O_CREAT | O_EXCL);
    try {
        write_all(file.get(), data, path.native());
        if (fs::exists(path)) {
            fs::permissions(draft, fs::status(path).permissions());
        }
        fs::rename(draft, path);
    } catch (const std::system_error&) {
        fs::remove(draft);
        throw;
    }
}

void write_all(int fd, std::span<const std::byte> data, std::string_view what) {
    while (!data.empty()) {
        const ssize_t count = ::write(fd, data.data(), data.size());
        if (count >= 0 || errno != EINTR) {
            data = data.subspan(static_cast<std::size_t>(checked(count, what)));
        }
    }
}

void report(std::string_view message) {
    // Unchecked: a standard error that is full or closed must not keep files from being saved.
    const std::string line = fmt::format("r2run: {}\n", message);
    static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

} // namespace r2run
