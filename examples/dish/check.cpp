#include <algorithm>

#include <r2/task.hpp>

#include "endpoint.hpp"

namespace dish {
namespace {

using Verdict = Outcome<std::string>;

/// The host's URL with the endpoint's port, unless it has one already, and its path.
std::string url_of(const Endpoint& endpoint) {
    std::string url = endpoint.host;
    const std::size_t start = url.find("://") + 3;
    const std::size_t end = std::min(url.find_first_of("/?#", start), url.size());
    const std::size_t last_mark = url.find_last_of("@:", end - 1);
    if (endpoint.port != 0 && (last_mark < start || url[last_mark] == '@')) {
        url.insert(end, ":" + std::to_string(endpoint.port));
    }
    if (endpoint.path.empty()) {
        return url;
    }
    url.erase(url.find_last_not_of('/') + 1);
    return url + (endpoint.path.starts_with('/') ? "" : "/") + endpoint.path;
}

r2::task<Verdict> check_http(const Endpoint& endpoint, std::chrono::seconds timeout) {
    r2::http::Client client({.timeout = timeout, .max_redirects = 0}); // A list may expect a redirect.
    const auto response =
        co_await r2::with_timeout(timeout, client.open(r2::http::Request("GET", url_of(endpoint))));
    if (!response) {
        co_return std::unexpected(response.error().message());
    }
    const std::string seen = "status " + std::to_string(response->status);
    const auto& expected = endpoint.expected_statuses;
    const bool passed =
        expected.empty() ? response->ok() : std::ranges::count(expected, response->status) != 0;
    co_return passed ? Verdict(seen) : std::unexpected("unexpected " + seen);
}

r2::task<Verdict> check_tcp(const Endpoint& endpoint, std::chrono::seconds timeout) {
    const auto stream =
        co_await r2::with_timeout(timeout, r2::net::TcpStream::connect(endpoint.host, endpoint.port));
    co_return stream ? Verdict("connected") : std::unexpected(stream.error().message());
}

r2::task<Verdict> check_ping(const Endpoint& endpoint, std::chrono::seconds timeout) {
    if (endpoint.host.empty()) {
        co_return std::unexpected("no host_name");
    }
    const auto stack = co_await r2::net::Stack::shared();
    if (!stack) {
        co_return std::unexpected(stack.error().message());
    }
    // One lost packet is no outage, so it asks again each second.
    constexpr std::chrono::seconds interval(1);
    r2::Result<r2::net::PingReply> reply = r2::fail(std::errc::timed_out);
    const auto deadline = r2::deadline_after(timeout);
    while (!reply && reply.error() == std::errc::timed_out && r2::now() < deadline) {
        reply = co_await r2::with_deadline(deadline, stack->ping(endpoint.host, {.timeout = interval}));
    }
    co_return reply ? Verdict("ping " + std::to_string(reply->round_trip.count()) + " ms")
                    : std::unexpected(reply.error().message());
}

} // namespace

r2::task<Verdict> check(const Endpoint& endpoint, std::chrono::seconds timeout) {
    if (endpoint.host.contains("://")) {
        return check_http(endpoint, timeout);
    }
    return endpoint.port != 0 && !endpoint.host.empty() ? check_tcp(endpoint, timeout)
                                                        : check_ping(endpoint, timeout);
}

} // namespace dish
