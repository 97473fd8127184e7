#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <r2/clock.hpp>
#include <r2/net/http/body.hpp>
#include <r2/net/http/error.hpp>
#include <r2/net/http/headers.hpp>
#include <r2/net/stream.hpp>

namespace r2::net {
class TcpListener;
}

namespace r2::http {

namespace detail {
class Connection;
class Exchange;
} // namespace detail

/// A request as a handler sees it. Its body has not been read yet.
class IncomingRequest {
public:
    std::string method;
    /// The path and query as the client sent them.
    std::string target;
    /// Decoded. It starts with a slash and holds no `.` or `..` segment, backslash or control character, so
    /// appending it to a directory's name never leads outside that directory.
    std::string path;
    Headers headers;

    /// The first query parameter of this name, decoded as a form's fields are.
    [[nodiscard]] std::optional<std::string> query(std::string_view name) const;

    /// Stores the next bytes of the body and gives their number: zero at its end, an error if it is cut
    /// short.
    task<Result<std::size_t>> read(std::span<std::byte> buffer);

    /// The rest of the body, or `Error::body_too_large`.
    task<Result<std::string>> read_all(std::size_t max_size);

private:
    friend detail::Exchange;

    explicit IncomingRequest(detail::Connection& connection) noexcept : connection_(&connection) {}
    task<Result<>> invite_body();

    detail::Connection* connection_;
    bool awaits_invitation_ = false;
};

struct Reply {
    /// The status with its name as the body, as in `404 Not Found`.
    explicit Reply(int status);
    Reply(int status, Body body, std::string_view content_type = "text/plain; charset=utf-8");

    int status;
    /// Sent unless `headers` has a `Content-Type`.
    std::string content_type;
    /// `Content-Length` and `Transfer-Encoding` are ignored here: they follow from the body.
    Headers headers;
    /// Left out where HTTP allows none: for `HEAD`, 204 and 304.
    Body body;
};

/// Answers one request. If it throws, the client gets status 500, and `stderr` the reason.
using Handler = std::function<task<Reply>(IncomingRequest&)>;

struct ServerOptions {
    /// The time for a request's whole head, the idle wait before it included.
    Clock::duration head_timeout = std::chrono::seconds(10);
    /// The longest wait for progress on a body, in either direction.
    Clock::duration timeout = std::chrono::seconds(30);
    /// Further clients wait their turn.
    std::size_t max_connections = 16;
};

/// Serves clients concurrently, until it is cancelled or the listener fails.
task<Result<>> serve(net::TcpListener& listener, Handler handler, ServerOptions options = {});

/// Serves one client, until either side ends the connection.
task<> serve_connection(std::unique_ptr<net::Stream> stream, Handler handler, ServerOptions options = {});

/// `Not Found` for 404. Empty for a status that RFC 9110 and RFC 6585 do not name.
[[nodiscard]] std::string_view reason_phrase(int status) noexcept;

} // namespace r2::http
