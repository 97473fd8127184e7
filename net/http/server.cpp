#include <r2/net/http/server.hpp>

#include <array>
#include <cstdio>
#include <ctime>
#include <exception>

#include <r2/task/time.hpp>

#include "connection.hpp"
#include "request_path.hpp"
#include "service.hpp"
#include "text.hpp"

namespace r2::http {
namespace detail {
namespace {

constexpr std::size_t max_head_size = 16 * 1024;
constexpr auto linger_time = std::chrono::seconds(2);

/// Needs no heap, since a full one may be the reason.
void report(const char* reason) noexcept {
    for (const char* piece : {"http: a reply failed: ", reason, "\n"}) {
        static_cast<void>(std::fputs(piece, stderr));
    }
}

void report_exception() noexcept {
    try {
        throw;
    } catch (const std::exception& exception) {
        report(exception.what());
    } catch (...) {
        report("an unknown exception");
    }
}

/// Lists a client as silent for as long as it exists.
class Silence {
public:
    Silence(Service& service, net::Stream& stream)
        : service_(&service), entry_(service.silent.insert(service.silent.end(), {&stream, now()})) {}
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence() { service_->silent.erase(entry_); }

private:
    Service* service_;
    std::list<Service::SilentClient>::iterator entry_;
};

std::string current_date() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 40> text{};
    return {text.data(),
            std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts))};
}

/// The status that tells a client why its request could not be read; none if nobody is listening.
std::optional<int> status_for(std::error_code error) {
    if (error == Error::head_too_large) {
        return 431;
    }
    if (error == Error::unsupported_coding) {
        return 501;
    }
    if (error == Error::malformed_head || error == Error::invalid_url || error == Error::truncated) {
        return 400;
    }
    return std::nullopt;
}

/// Closing on unread input sends a reset, which can destroy the reply on its way (RFC 9112, 9.6).
task<> close_gently(net::Stream& stream) {
    std::array<std::byte, 1024> ignored{};
    for (bool open = (co_await stream.shutdown()).has_value(); open;) {
        open = (co_await stream.read(ignored)).value_or(0) != 0;
    }
}

} // namespace

/// One request and its reply.
class Exchange {
public:
    Exchange(Service& service, Connection& connection) noexcept
        : service_(&service), connection_(&connection), request_(connection) {}

    enum class Outcome : unsigned char { keep_alive, close, broken };

    task<Outcome> run() {
        const Result<std::string> text = co_await with_timeout(service_->options.head_timeout, read_head());
        const Result<> understood = text ? read_request(*text) : fail(text.error());
        if (understood) {
            co_return co_await send(co_await ask_handler());
        }
        if (const std::optional<int> status = status_for(understood.error())) {
            co_return co_await send(Reply(*status));
        }
        co_return Outcome::close;
    }

private:
    task<Result<std::string>> read_head() {
        const Silence silence(*service_, connection_->stream());
        co_return co_await connection_->read_head(max_head_size);
    }

    Result<> read_request(std::string_view text) {
        Result<ParsedRequest> head = parse_request(text);
        if (!head) {
            return fail(head.error());
        }
        is_head_ = head->method == "HEAD";
        is_http_1_0_ = head->is_http_1_0;
        Result<std::string> path = request_path(head->target);
        if (!path) {
            return fail(path.error());
        }
        keep_alive_ = head->keep_alive && !is_http_1_0_;
        connection_->expect_body(head->framing);
        request_.awaits_invitation_ = !is_http_1_0_ && head->headers.lists("Expect", "100-continue");
        request_.method = std::move(head->method);
        request_.target = std::move(head->target);
        request_.path = std::move(*path);
        request_.headers = std::move(head->headers);
        return {};
    }

    task<Reply> ask_handler() {
        try {
            co_return co_await service_->handler(request_);
        } catch (...) {
            report_exception();
        }
        co_return Reply(500);
    }

    [[nodiscard]] Framing framing_of(const Reply& reply) const {
        const std::optional<std::uint64_t> length = reply.body.length();
        if (!status_allows_body(reply.status) || (!length && is_http_1_0_)) {
            return {.kind = Framing::Kind::until_close};
        }
        return length ? Framing{.length = *length} : Framing{.kind = Framing::Kind::chunked};
    }

    Result<std::string> format_head(Reply& reply) {
        if (reply.status < 200 || reply.status > 599) {
            return fail(Error::invalid_status);
        }
        // A full server lets clients go after each reply, so that those who wait get a turn. The source of a
        // streamed reply may yet read the request's body.
        keep_alive_ = keep_alive_ && !reply.headers.lists("Connection", "close") &&
                      service_->places.available() != 0 &&
                      (reply.body.is_streamed() || connection_->skip_body());
        reply.headers.add_default("Content-Type", reply.content_type);
        if (!keep_alive_) {
            reply.headers.set("Connection", "close");
        }
        reply.headers.add_default("Date", current_date());

        std::string head;
        append(head, {"HTTP/1.1 ", std::to_string(reply.status), " ", reason_phrase(reply.status), "\r\n"});
        if (const Result<> valid = append_fields(head, reply.headers, framing_of(reply)); !valid) {
            return fail(valid.error());
        }
        return head;
    }

    task<Outcome> send(Reply reply) {
        Result<std::string> head = format_head(reply);
        if (!head) {
            report(head.error().message().c_str());
            co_return co_await send(Reply(500));
        }
        const Framing::Kind kind = framing_of(reply).kind;
        if (is_head_ || !status_allows_body(reply.status)) {
            reply.body = Body();
        }
        request_.awaits_invitation_ = false;
        const Result<> written = co_await connection_->write_message(std::move(*head), reply.body, kind);
        if (!written) {
            if (!connection_->refused_output()) { // Clients that go away are no news.
                report(written.error().message().c_str());
            }
            co_return Outcome::broken;
        }
        co_return keep_alive_ && connection_->skip_body() ? Outcome::keep_alive : Outcome::close;
    }

    Service* service_;
    Connection* connection_;
    IncomingRequest request_;
    bool is_head_ = false;
    bool is_http_1_0_ = false;
    bool keep_alive_ = false;
};

task<> serve_client(Service& service, std::unique_ptr<net::Stream> stream,
                    [[maybe_unused]] Semaphore::Permit place) {
    Connection connection(std::move(stream), service.options.timeout);
    auto outcome = Exchange::Outcome::keep_alive;
    try {
        while (outcome == Exchange::Outcome::keep_alive) {
            Exchange exchange(service, connection);
            outcome = co_await exchange.run();
        }
    } catch (...) { // From a body's source, or a full heap.
        report_exception();
        outcome = Exchange::Outcome::broken;
    }
    if (outcome == Exchange::Outcome::close) {
        co_await with_timeout(linger_time, close_gently(connection.stream()));
    } else {
        connection.stream().abort(); // A proper close could pass for the end of the body.
    }
}

} // namespace detail

task<> serve_connection(std::unique_ptr<net::Stream> stream, Handler handler, ServerOptions options) {
    detail::Service service(std::move(handler), options);
    co_await detail::serve_client(service, std::move(stream), {});
}

} // namespace r2::http
