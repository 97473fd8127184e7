// The TLS stream on the host, under sanitizers: sends standard input, and prints what comes back.
//
// usage: tls_probe SOCKET_DESCRIPTOR HOST [ROOTS_FILE]

#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <sstream>

#include <sys/socket.h>

#include <r2/net/tls.hpp>
#include <r2/task.hpp>

using namespace r2;

namespace {

/// A blocking socket that gives way before each read, so that a reader can be cancelled between any two.
class Socket final : public net::Stream {
public:
    explicit Socket(int descriptor) noexcept : descriptor_(descriptor) {}

    task<Result<std::size_t>> read(std::span<std::byte> buffer) override {
        if ((gives_way_ = !gives_way_)) {
            co_await sleep_for(std::chrono::seconds(2));
        }
        co_return checked(recv(descriptor_, buffer.data(), std::min<std::size_t>(buffer.size(), 1460), 0));
    }

    task<Result<>> write(std::span<const std::byte> data) override {
        const auto sent = checked(send(descriptor_, data.data(), data.size(), MSG_NOSIGNAL));
        co_return sent ? Result<>() : fail(sent.error());
    }

    task<Result<>> shutdown() override { co_return {}; }
    void abort() noexcept override {}

private:
    static Result<std::size_t> checked(ssize_t count) {
        if (count < 0) {
            return fail(static_cast<std::errc>(errno));
        }
        return static_cast<std::size_t>(count);
    }

    int descriptor_;
    bool gives_way_ = false;
};

std::string contents_of(const std::istream& stream) {
    std::ostringstream text;
    text << stream.rdbuf();
    return text.str();
}

task<Result<>> probe(std::span<char*> arguments) {
    const auto roots = arguments.size() > 3 ? tls::Roots::parse(contents_of(std::ifstream(arguments[3])))
                                            : tls::Roots::system();
    if (!roots) {
        co_return fail(roots.error());
    }
    const auto stream =
        co_await tls::handshake(std::make_unique<Socket>(std::stoi(arguments[1])), arguments[2], *roots);
    if (!stream) {
        co_return fail(stream.error());
    }
    const std::string request = contents_of(std::cin);
    if (const Result<> written = co_await (*stream)->write(request); !written) {
        co_return written;
    }

    std::array<char, 5000> buffer{};
    while (true) {
        const auto count = co_await with_timeout(std::chrono::seconds(1),
                                                 (*stream)->read(std::as_writable_bytes(std::span(buffer))));
        if (count == std::size_t{0}) {
            co_await (*stream)->shutdown();
            co_return {};
        }
        if (!count && count.error() != std::errc::timed_out) {
            co_return fail(count.error());
        }
        std::cout << std::string_view(buffer.data(), count.value_or(0));
    }
}

} // namespace

int main(int argc, char** argv) {
    const VirtualTime time;
    const Result<> result = run(probe({argv, static_cast<std::size_t>(argc)}));
    if (!result) {
        std::cerr << result.error().message() << '\n';
    }
    return result ? 0 : 2;
}
