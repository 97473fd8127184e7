// Downloads a URL again and again, and drops the bodies. Says "start" and "end" for the host's stopwatch.
//
// usage: http_transfer URL COUNT fresh|reused

#include <array>
#include <cstdlib>
#include <string_view>

#include <r2/console.hpp>
#include <r2/fs.hpp>
#include <r2/net.hpp>
#include <r2/net/tls.hpp>

namespace {

r2::task<r2::Result<>> download(r2::http::Client& client, const char* url) {
    static std::array<std::byte, 32 * 1024> buffer;
    auto response = co_await client.open(r2::http::Request("GET", url));
    if (!response || !response->ok()) {
        co_return r2::fail(response ? make_error_code(std::errc::protocol_error) : response.error());
    }
    r2::Result<std::size_t> count = 1;
    while (count.value_or(0) != 0) {
        count = co_await response->read(buffer);
    }
    co_return count ? r2::Result<>() : r2::fail(count.error());
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        return 2;
    }
    const r2::net::Stack stack = r2::net::open().value();
    const auto roots = r2::tls::Roots::parse(r2::fs::read_text("/mnt/fat/CA.PEM").value()).value();
    const bool reuses = argv[3] == std::string_view("reused");
    r2::http::Client client({.max_idle_connections = reuses ? 1U : 0U}, r2::tls::connector(roots));

    r2::console::write_line("start");
    for (int left = std::atoi(argv[2]); left > 0; --left) {
        if (const auto done = r2::run(download(client, argv[1])); !done) {
            r2::console::write_line(done.error().message());
            return 1;
        }
    }
    r2::console::write_line("end");
}
