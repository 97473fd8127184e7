#include "sim/debug/gdb_link.hpp"

#include <fcntl.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <numeric>
#include <vector>

#include <fmt/core.h>

#include "stop_signals.hpp"

namespace r2run::sim {

GdbLink::GdbLink(const std::filesystem::path& program) {
    termios raw{};
    cfmakeraw(&raw);
    int ours = -1;
    int theirs = -1;
    checked(openpty(&ours, &theirs, nullptr, &raw, nullptr), "cannot connect to gdb");
    line_ = Fd(ours);
    const Fd inherited(theirs);
    checked(fcntl(ours, F_SETFD, FD_CLOEXEC), "cannot connect to gdb");

    std::vector<std::string> words{"gdb",
                                   "--quiet",
                                   "--init-eval-command=set osabi none",
                                   "--eval-command=set remotetimeout 60",
                                   "--eval-command=set can-use-hw-watchpoints 0",
                                   fmt::format("--eval-command=target remote /dev/fd/{}", theirs),
                                   "--eval-command=advance main",
                                   std::filesystem::absolute(program)};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    if (const int error = posix_spawnp(&gdb_, "gdb", nullptr, nullptr, arguments.data(), environ);
        error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start gdb");
    }
    std::ignore = std::signal(SIGINT, SIG_IGN); // Ctrl-C is now gdb's.
}

GdbLink::~GdbLink() {
    // Closing the line first could discard the last packet unread.
    if (stop_signal() != 0) {
        kill(gdb_, SIGTERM);
    }
    while (receive()) {
        send("");
    }
    line_ = {};
    waitpid(gdb_, nullptr, 0);
}

std::optional<std::string> GdbLink::receive() {
    std::string packet;
    for (auto byte = next_byte(); byte; byte = next_byte()) {
        if (*byte == '$') {
            packet.clear();
        } else if (*byte != '#') {
            packet += *byte;
        } else if (next_byte() && next_byte()) { // The checksum, which this line has no need of.
            std::ignore = write(line_.get(), "+", 1);
            return packet;
        }
    }
    return std::nullopt;
}

void GdbLink::send(std::string_view packet) {
    const auto sum = static_cast<std::uint8_t>(std::accumulate(packet.begin(), packet.end(), 0));
    const std::string framed = fmt::format("${}#{:02x}", packet, sum);
    std::ignore = write(line_.get(), framed.data(), framed.size()); // If gdb has gone, receive() says so.
}

bool GdbLink::interrupts() {
    constexpr char control_c = 0x03;
    pollfd waiting{.fd = line_.get(), .events = POLLIN, .revents = 0};
    return poll(&waiting, 1, 0) > 0 && next_byte().value_or(control_c) == control_c;
}

std::optional<char> GdbLink::next_byte() {
    char byte = 0;
    return stop_signal() == 0 && read(line_.get(), &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

} // namespace r2run::sim
