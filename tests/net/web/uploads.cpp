// Built by the SDK's compiler with no flags. For each URL, sends two POSTs through one client, the second
// with a streamed body and after a pause in which no task runs. Prints what came back.

#include <algorithm>

#include <r2/net.hpp>
#include <r2/net/tls.hpp>
#include <r2/print.hpp>

namespace {

r2::task<r2::Result<std::size_t>> fill(std::span<std::byte> buffer, std::size_t& left) {
    const std::size_t count = std::min(left, buffer.size());
    std::ranges::fill(buffer, std::byte{'x'});
    left -= count;
    co_return count;
}

void show(const r2::Result<r2::http::Response>& response) {
    r2::println("{}", response ? response->body : response.error().message());
}

} // namespace

int main(int argc, char** argv) {
    r2::http::Client client;
    for (const char* url : std::span(argv + 1, argv + argc)) {
        show(r2::run(client.send({"POST", url, "small"})));
        r2::Clock::block_for(std::chrono::seconds(1));
        std::size_t left = 300'000;
        r2::http::Body body([&left](std::span<std::byte> buffer) { return fill(buffer, left); });
        show(r2::run(client.send({"POST", url, std::move(body)})));
    }
}
