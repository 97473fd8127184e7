#include "standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <climits>

#include "posix.hpp"
#include "stop_signals.hpp"

namespace r2run {
namespace {

bool is_ready(int fd, short events, int patience_ms = 0) {
    pollfd stream{.fd = fd, .events = events, .revents = 0};
    return ::poll(&stream, 1, patience_ms) > 0;
}

} // namespace

void reserve_standard_streams() {
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(fd, F_GETFD) < 0) {
            checked(::open("/dev/null", O_RDWR), "/dev/null"); // Takes the lowest free number.
        }
    }
}

void write_stream(int fd, std::string_view text) {
    while (!text.empty() && (stop_signal() == 0 || is_ready(fd, POLLOUT))) {
        // A pipe that is ready takes this much without blocking.
        const std::string_view piece = text.substr(0, PIPE_BUF);
        const ssize_t count = ::write(fd, piece.data(), piece.size());
        if (count < 0 && errno == EPIPE) {
            request_stop(stop_signal() != 0 ? stop_signal() : SIGPIPE);
            return;
        }
        if (count < 0 && errno == EAGAIN) {
            is_ready(fd, POLLOUT, -1);
        } else if (count >= 0 || errno != EINTR) {
            text.remove_prefix(static_cast<std::size_t>(checked(count, "cannot write the output")));
        }
    }
}

std::optional<std::size_t> read_standard_input(std::span<std::byte> buffer) {
    if (!is_ready(STDIN_FILENO, POLLIN)) {
        return std::nullopt;
    }
    return checked(::read(STDIN_FILENO, buffer.data(), buffer.size()), "standard input");
}

} // namespace r2run
