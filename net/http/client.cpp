#include <r2/net/http/client.hpp>

#include <r2/task/time.hpp>

#include "pool.hpp"
#include "redirect.hpp"
#include "text.hpp"

namespace r2::http {
namespace {

using namespace detail;

/// For the final head and any interim ones together, so that those cannot go on for ever.
constexpr std::size_t max_head_size = 64 * 1024;

/// RFC 7617.
std::string basic_authorization(std::string_view credentials) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = "Basic ";
    while (!credentials.empty()) {
        const std::string_view group = credentials.substr(0, 3);
        credentials.remove_prefix(group.size());
        unsigned bits = 0;
        for (std::size_t index = 0; index < 3; ++index) {
            bits = bits << 8U | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0U);
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text += index <= group.size() ? digits[(bits >> (18 - 6 * index)) % digits.size()] : '=';
        }
    }
    return text;
}

Framing framing_of(const Request& request) {
    const std::optional<std::uint64_t> length = request.body.length();
    if (!length) {
        return {.kind = Framing::Kind::chunked};
    }
    // RFC 9110, 8.6: an empty body is announced only where the method expects one.
    const bool announced = *length != 0 || list_contains("POST,PUT,PATCH", request.method);
    return {.kind = announced ? Framing::Kind::length : Framing::Kind::until_close, .length = *length};
}

Result<std::string> format_head(Request& request, const Url& url) {
    if (!is_token(request.method)) {
        return fail(Error::invalid_method);
    }
    if (!url.credentials().empty()) {
        request.headers.add_default("Authorization", basic_authorization(url.credentials()));
    }
    request.headers.add_default("User-Agent", "r2-http");

    std::string head;
    append(head, {request.method, " ", url.target(), " HTTP/1.1\r\n"});
    if (!request.headers.contains("Host")) {
        append(head, {"Host: ", url.authority(), "\r\n"});
    }
    if (const Result<> valid = append_fields(head, request.headers, framing_of(request)); !valid) {
        return fail(valid.error());
    }
    return head;
}

/// May the request be sent again when nobody knows whether it arrived (RFC 9110, 9.2.2)?
bool is_repeatable(const Request& request) {
    return !request.body.is_streamed() && list_contains("GET,HEAD,OPTIONS,TRACE,PUT,DELETE", request.method);
}

/// Sends a request on one connection and reads up to the end of the final head.
task<Result<>> round_trip(PooledConnection& connection, const std::string& head, Request& request,
                          ResponseHead& response) {
    const Result<> written = co_await connection.write_message(head, request.body, framing_of(request).kind);
    if (!written && !connection.refused_output()) {
        co_return written;
    }

    for (std::size_t room = max_head_size;;) {
        Result<std::string> text = co_await connection.read_head(room);
        if (!text) {
            co_return fail(written ? text.error() : written.error());
        }
        room -= text->size();
        Result<ParsedResponse> parsed = parse_response(std::move(*text), request.method);
        if (!parsed) {
            co_return fail(parsed.error());
        }
        if (parsed->status >= 200 || parsed->status == 101) {
            connection.expect_body(parsed->framing);
            connection.answered = true;
            connection.keep_alive =
                written && parsed->keep_alive && !request.headers.lists("Connection", "close");
            response.status = parsed->status;
            response.reason = std::move(parsed->reason);
            response.headers = std::move(parsed->headers);
            co_return {};
        }
    }
}

} // namespace

task<Result<std::size_t>> ResponseStream::read(std::span<std::byte> buffer) {
    return connection_->read_body(buffer);
}

task<Result<std::string>> ResponseStream::read_all(std::size_t max_size) {
    return connection_->read_whole_body(max_size);
}

std::optional<std::uint64_t> ResponseStream::length_left() const noexcept {
    return connection_->length_left();
}

Client::Client(ClientOptions options, Connector connector)
    : options_(options),
      connector_(std::move(connector)),
      pool_(std::make_shared<Pool>(options.max_idle_connections)) {}

/// One request to `response.url`, on an idle connection if one still works.
task<Result<>> Client::exchange(Request& request, ResponseStream& response) {
    const Result<std::string> head = format_head(request, response.url);
    if (!head) {
        co_return fail(head.error());
    }
    std::string origin = response.url.origin();
    Lease& connection = response.connection_;
    connection.reset();
    connection.get_deleter().pool = pool_;

    while (true) {
        connection.reset(pool_->take(origin).release());
        if (!connection) {
            break;
        }
        connection->answered = false;
        if (co_await connection->is_quiet()) {
            // The server may still close it just as the request leaves (RFC 9112, 9.3.1).
            const Result<> answered = co_await round_trip(*connection, *head, request, response);
            if (answered || !connection->closed_unanswered() || !is_repeatable(request)) {
                co_return answered;
            }
        }
    }

    auto stream = co_await with_timeout(options_.timeout, connector_(response.url));
    if (!stream) {
        co_return fail(stream.error());
    }
    connection.reset(std::make_unique<PooledConnection>(std::move(*stream), options_.timeout).release());
    connection->origin = std::move(origin);
    co_return co_await round_trip(*connection, *head, request, response);
}

task<Result<ResponseStream>> Client::open(Request request) {
    ResponseStream response;
    Result<Url> url = Url::parse(request.url);
    for (unsigned redirects = 0; url; ++redirects) {
        response.url = std::move(*url);
        if (const Result<> answered = co_await exchange(request, response); !answered) {
            co_return fail(answered.error());
        }
        if (options_.max_redirects == 0 || !is_redirect(response)) {
            co_return std::move(response);
        }
        url = redirects < options_.max_redirects ? follow_redirect(request, response)
                                                 : fail(Error::too_many_redirects);
    }
    co_return fail(url.error());
}

task<Result<Response>> Client::send(Request request) {
    Result<ResponseStream> stream = co_await open(std::move(request));
    if (!stream) {
        co_return fail(stream.error());
    }
    Result<std::string> body = co_await stream->read_all(options_.max_body_size);
    if (!body) {
        co_return fail(body.error());
    }
    co_return Response{std::move(*stream), std::move(*body)};
}

task<Result<Response>> Client::get(std::string url) {
    return send(Request("GET", std::move(url)));
}

} // namespace r2::http
