#pragma once

#include <algorithm>
#include <array>
#include <string>

#include <catch2/catch.hpp>

#include <r2/net.hpp>

#include "dns_replies.hpp"
#include "memory_link.hpp"

namespace r2::test {

/// A client and a server on one cable, in virtual time.
struct TwoStacks {
    static constexpr net::Endpoint service{Cable::right_address, 7};

    struct Connection {
        net::TcpStream near;
        net::TcpStream far;
    };

    [[nodiscard]] Connection connect() { return connect_from(client); }

    [[nodiscard]] Connection connect_from(const net::Stack& stack, const net::TcpOptions& options = {}) {
        auto near = run(stack.connect(service, options)).value();
        return {std::move(near), run(listener.accept()).value()};
    }

    void cut_cable() {
        cable.loses = [](Cable::Frame) { return true; };
    }

    [[nodiscard]] Clock::duration elapsed() const { return time.now().time_since_epoch(); }

    VirtualTime time;
    Cable cable;
    net::Stack server = cable.open_right();
    net::Stack client =
        cable.open_left({.address = Cable::left_address, .name_server = Cable::right_address});
    net::TcpListener listener = server.listen(service.port, {}, 256).value();
};

inline std::string long_text(std::size_t size) {
    std::string text(size, ' ');
    std::ranges::generate(text, [index = 0U]() mutable { return static_cast<char>('!' + index++ % 89); });
    return text;
}

inline task<Result<std::string>> read_all(net::Stream& stream) {
    std::string text;
    std::array<std::byte, 4096> buffer{};
    while (true) {
        const auto count = co_await stream.read(buffer);
        if (!count) {
            co_return fail(count.error());
        }
        if (*count == 0) {
            co_return text;
        }
        text += text_of(std::span(buffer).first(*count));
    }
}

/// Empty for a success.
template <typename T>
std::error_code error_of(const Result<T>& result) {
    return result ? std::error_code() : result.error();
}

} // namespace r2::test
