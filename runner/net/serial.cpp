#include "net/serial.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <termios.h>
#include <unistd.h>

#include <limits>

#include "text.hpp"

namespace r2run::net {
namespace {

template <class Address>
Fd connect_to(int family, const Address& address) {
    Fd socket(checked(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
    checked(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
    set_nonblocking(socket);
    return socket;
}

Fd connect_tcp(std::string_view port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(parse_number<std::uint16_t>(port, 1, std::numeric_limits<std::uint16_t>::max()));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    Fd socket = connect_to(AF_INET, address);
    const int on = 1;
    checked(::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
    return socket;
}

Fd connect_unix(const std::string& path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.size() >= sizeof address.sun_path) {
        refuse("the path is too long for a Unix socket");
    }
    std::ranges::copy(path, std::begin(address.sun_path));
    return connect_to(AF_UNIX, address);
}

Fd open_terminal(const std::string& path) {
    Fd terminal = open_file(path, O_RDWR | O_NOCTTY | O_NONBLOCK);
    termios mode{};
    checked(::tcgetattr(terminal.get(), &mode), "not a terminal");
    ::cfmakeraw(&mode);
    checked(::tcsetattr(terminal.get(), TCSANOW, &mode), "tcsetattr");
    return terminal;
}

} // namespace

Fd open_serial(const std::string& where) {
    try {
        if (constexpr std::string_view prefix = "tcp:"; where.starts_with(prefix)) {
            return connect_tcp(std::string_view(where).substr(prefix.size()));
        }
        if (std::filesystem::is_socket(where)) {
            return connect_unix(where);
        }
        if (std::filesystem::is_character_file(where)) {
            return open_terminal(where);
        }
        refuse("not tcp:PORT, a Unix socket or a terminal");
    } catch (const std::runtime_error& error) {
        refuse("--serial {}: {}", where, error.what());
    }
}

} // namespace r2run::net
