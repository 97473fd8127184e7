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
#include <utility>

#include <r2/clock.hpp>
#include <r2/net/http/body.hpp>
#include <r2/net/http/headers.hpp>
#include <r2/net/http/url.hpp>
#include <r2/net/stream.hpp>

namespace r2::http {

struct Request {
    // Not an aggregate: GCC 12 destroys those twice when they are built inside a co_await expression.
    Request(std::string method, std::string url, Body body = {})
        : method(std::move(method)), url(std::move(url)), body(std::move(body)) {}

    std::string method;
    std::string url;
    /// `Content-Length` and `Transfer-Encoding` are ignored here: they follow from the body.
    Headers headers;
    Body body;
};

struct ResponseHead {
    int status = 0;
    std::string reason;
    Headers headers;
    /// Who answered, after any redirects.
    Url url;

    /// Is the status 2xx?
    [[nodiscard]] bool ok() const noexcept { return status / 100 == 2; }
};

struct Response : ResponseHead {
    std::string body;
};

/// Opens a stream to the host and port of a URL, with TLS if the URL asks for it.
using Connector = std::function<task<Result<std::unique_ptr<net::Stream>>>(const Url&)>;

/// The default connector: TCP, and TLS with the system's trust roots in a program that links it.
task<Result<std::unique_ptr<net::Stream>>> connect(const Url& url);

struct ClientOptions {
    /// The longest wait for a connection, and for any progress after that.
    Clock::duration timeout = std::chrono::seconds(30);
    /// Zero hands a redirect to the caller as the response.
    unsigned max_redirects = 10;
    /// For `send` and `get`, which keep the body in memory.
    std::size_t max_body_size = std::size_t{2} << 20U;
    /// Connections kept open for later requests. Zero turns keep-alive off.
    std::size_t max_idle_connections = 4;
};

namespace detail {

using Connect = decltype(&connect);

class Pool;
class PooledConnection;

/// Gives a connection back to its pool if it can take another request, and closes it otherwise.
struct ReturnToPool {
    std::shared_ptr<Pool> pool;
    void operator()(PooledConnection* connection) const noexcept;
};

using Lease = std::unique_ptr<PooledConnection, ReturnToPool>;

} // namespace detail

/// A response whose body is still arriving. It may outlive its client.
class ResponseStream : public ResponseHead {
public:
    /// Stores the next bytes of the body and gives their number: zero at its end, an error if it is cut
    /// short.
    task<Result<std::size_t>> read(std::span<std::byte> buffer);

    /// The rest of the body.
    task<Result<std::string>> read_all(std::size_t max_size);

    /// How much of the body is still to be read, if the server said.
    [[nodiscard]] std::optional<std::uint64_t> length_left() const noexcept;

private:
    friend class Client;

    detail::Lease connection_;
};

/// An HTTP/1.1 client that follows redirects and keeps connections alive. Tasks may share one; it must
/// outlive the requests that are under way.
class Client {
public:
    explicit Client(ClientOptions options = {}, Connector connector = connect);

    /// Sends the request and reads the whole response.
    task<Result<Response>> send(Request request);
    task<Result<Response>> get(std::string url);

    /// Sends the request and reads only the response's head.
    task<Result<ResponseStream>> open(Request request);

private:
    task<Result<>> exchange(Request& request, ResponseStream& response);

    ClientOptions options_;
    Connector connector_;
    std::shared_ptr<detail::Pool> pool_;
};

/// One blocking request on a connection of its own. Inside a task, use a `Client`.
[[nodiscard]] Result<Response> send(Request request, ClientOptions options = {});
[[nodiscard]] Result<Response> get(std::string url, Headers headers = {});
[[nodiscard]] Result<Response> post(std::string url, std::string_view content_type, Body body);

} // namespace r2::http
