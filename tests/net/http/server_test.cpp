#include <r2/net/http/server.hpp>

#include <stdexcept>
#include <vector>

#include <catch2/catch.hpp>

#include <r2/net/http/client.hpp>
#include <r2/net/stack.hpp>

#include "pipe.hpp"

using namespace r2;
using namespace r2::http;
using namespace r2::test;
using namespace std::chrono_literals;
using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;

namespace {

task<Reply> handle(IncomingRequest& request) {
    if (request.path == "/whole") {
        Result<std::string> body = co_await request.read_all(100'000);
        co_return body ? Reply(200, std::move(*body))
                       : Reply(body.error() == Error::body_too_large ? 413 : 400);
    }
    if (request.path == "/echo") {
        co_return Reply(200, Body([&request](std::span<std::byte> buffer) { return request.read(buffer); }));
    }
    if (request.path == "/stream") {
        co_return Reply(200, Body(source_of("abcde", 3)));
    }
    if (request.path == "/broken") {
        co_return Reply(200, Body(source_of("abc", 3, make_error_code(std::errc::io_error))));
    }
    if (request.path == "/throw") {
        throw std::runtime_error("as the test asked");
    }
    if (request.path == "/json") {
        Reply reply(200, "{}");
        reply.headers.add("content-type", "application/json");
        co_return reply;
    }
    if (request.path == "/reflect") {
        Reply reply(std::stoi(request.query("status").value_or("200")));
        reply.headers.add("X-Value", request.query("the value").value_or("none"));
        co_return reply;
    }
    co_return Reply(200, "[" + request.method + " " + request.path + "]");
}

/// A server with one client, which sends raw text.
class Session {
public:
    explicit Session(std::size_t max_read = unlimited)
        : pipe_(max_read), server_(spawn(serve_connection(std::move(pipe_.server), handle))) {}

    /// Sends `text`, and gives what has come back a moment later.
    std::string say(const std::string& text) {
        REQUIRE(run(pipe_.client->write(text)).has_value());
        std::string answer;
        std::array<char, 4096> buffer{};
        do {
            last_ = run(with_timeout(10ms, pipe_.client->read(std::as_writable_bytes(std::span(buffer)))));
            answer.append(buffer.data(), last_.value_or(0));
        } while (last_.value_or(0) != 0);
        return answer;
    }

    [[nodiscard]] bool was_closed() const { return last_ == std::size_t{0}; }
    [[nodiscard]] bool was_reset() const { return error_of(last_) == std::errc::connection_reset; }
    [[nodiscard]] bool has_ended() const { return server_.done(); }

private:
    VirtualTime time_;
    Pipe pipe_;
    Job<> server_;
    Result<std::size_t> last_;
};

std::string request(const std::string& line, const std::string& fields = "") {
    return line + " HTTP/1.1\r\nHost: a\r\n" + fields + "\r\n";
}

} // namespace

TEST_CASE("a reply has a type, a date and a length") {
    Session session;
    CHECK_THAT(session.say(request("BREW /pot")),
               Catch::Matches("HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n"
                              "Date: \\w{3}, \\d\\d \\w{3} \\d{4} \\d\\d:\\d\\d:\\d\\d GMT\r\n"
                              "Content-Length: 11\r\n\r\n\\[BREW /pot\\]"));
    CHECK_FALSE(session.was_closed());
}

TEST_CASE("a type among the headers takes the place of the default one") {
    Session session;
    CHECK_THAT(session.say(request("GET /json")), Contains("application/json") && !Contains("text/plain"));
}

TEST_CASE("pipelined requests are answered in order") {
    Session session(GENERATE(as<std::size_t>(), 1, unlimited));
    const std::string answer =
        session.say(request("GET /1") + request("POST /whole", "Content-Length: 3\r\n") + "two\r\n" +
                    request("PUT /whole", "Transfer-Encoding: chunked\r\n") + "5\r\nthree\r\n0\r\n\r\n" +
                    request("GET /4", "Connection: close\r\n") + request("GET /5"));
    CHECK_THAT(answer, Contains("[GET /1]HTTP") && Contains("\r\ntwoHTTP") && Contains("\r\nthreeHTTP") &&
                           EndsWith("[GET /4]"));
    CHECK(session.was_closed());
}

TEST_CASE("a body that the handler ignores is never read as a request") {
    const std::string inner = request("GET /inner");
    const std::string outer =
        request("POST /outer", "Content-Length: " + std::to_string(inner.size()) + "\r\n");
    Session session;
    SECTION("when it has arrived") {
        CHECK_THAT(session.say(outer + inner + request("GET /next")),
                   !Contains("inner") && EndsWith("[GET /next]"));
    }
    SECTION("when it comes late") {
        CHECK_THAT(session.say(outer), Contains("Connection: close\r\n"));
        CHECK(session.say(inner).empty());
    }
}

TEST_CASE("a bad request gets its status, and the connection closes") {
    const auto [text, status] = GENERATE(table<std::string, std::string>({
        {"nonsense\r\n", "400"},
        {"GET / HTTP/1.1\r\n\r\n", "400"},
        {"GET / HTTP/2.0\r\nHost: a\r\n\r\n", "400"},
        {request("GET /", "Host: b\r\n"), "400"},
        {request("GET /", "Name : x\r\n"), "400"},
        {request("POST /", "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n"), "400"},
        {request("POST /", "Content-Length: 1\r\nContent-Length: 2\r\n"), "400"},
        {request("POST /", "Content-Length: +1\r\n"), "400"},
        {request("POST /", "Transfer-Encoding: gzip\r\n"), "501"},
        {request("POST /whole", "Transfer-Encoding: chunked\r\n") + "z\r\n", "400"},
        {request("POST /whole", "Content-Length: 100001\r\nExpect: 100-continue\r\n"), "413"},
        {request("GET /" + std::string(17'000, 'a')), "431"},
        {request("GET relative"), "400"},
        {request("GET /%2e%2e/x"), "400"},
        {request("GET /a/..%2f..%2fx"), "400"},
        {request("GET /a/.%2E"), "400"},
        {request("GET /..\\x"), "400"},
        {request("GET /a%00.txt"), "400"},
        {request("GET /%zz"), "400"},
    }));
    Session session;
    CHECK_THAT(session.say(text), StartsWith("HTTP/1.1 " + status) && Contains("Connection: close\r\n"));
    CHECK(session.was_closed());
}

TEST_CASE("a path is decoded and cannot leave the root") {
    const auto [target, path] = GENERATE(table<std::string, std::string>({
        {"/../../x", "/x"},
        {"/a/./b/../c%20d?q=/../", "/a/c d"},
        {"/%252e%252e/", "/%2e%2e/"},
        {"http://a/b", "/b"},
        {"*", "/"},
    }));
    CHECK_THAT(Session().say(request("GET " + target)), EndsWith("[GET " + path + "]"));
}

TEST_CASE("no body is sent where HTTP allows none") {
    Session session;
    CHECK_THAT(session.say(request("HEAD /x")), EndsWith("Content-Length: 9\r\n\r\n"));
    CHECK_THAT(session.say(request("HEAD /stream")), EndsWith("Transfer-Encoding: chunked\r\n\r\n"));
    CHECK_THAT(session.say(request("GET /reflect?status=204")), EndsWith("GMT\r\n\r\n"));
    CHECK_THAT(session.say(request("GET /reflect?status=304")), EndsWith("GMT\r\n\r\n"));
    CHECK_FALSE(session.was_closed());
}

TEST_CASE("a streamed reply is chunked, except for HTTP/1.0") {
    Session session;
    CHECK_THAT(session.say(request("GET /stream")), EndsWith("\r\n\r\n3\r\nabc\r\n2\r\nde\r\n0\r\n\r\n"));
    CHECK_THAT(session.say("GET /stream HTTP/1.0\r\n\r\n"),
               EndsWith("\r\n\r\nabcde") && !Contains("chunked"));
    CHECK(session.was_closed());
}

TEST_CASE("a reply whose source fails ends in a reset") {
    Session session;
    session.say(GENERATE(as<std::string>(), request("GET /broken"), "GET /broken HTTP/1.0\r\n\r\n"));
    CHECK(session.was_reset());
}

TEST_CASE("a client that asks first is invited once the handler reads") {
    Session session;
    CHECK(session.say(request("PUT /whole", "Expect: 100-continue\r\nContent-Length: 2\r\n")) ==
          "HTTP/1.1 100 Continue\r\n\r\n");
    CHECK_THAT(session.say("hi"), StartsWith("HTTP/1.1 200") && EndsWith("hi"));
}

TEST_CASE("a faulty handler costs one reply and nothing else") {
    Session session;
    CHECK_THAT(session.say(request("GET /throw")), StartsWith("HTTP/1.1 500"));
    CHECK_THAT(session.say(request("GET /reflect?status=99")), StartsWith("HTTP/1.1 500"));
    CHECK_THAT(session.say(request("GET /reflect?the+value=a%0d%0aSet-Cookie:b")),
               StartsWith("HTTP/1.1 500") && !Contains("Set-Cookie"));
    CHECK_THAT(session.say(request("GET /reflect?x&the%20value=a+b%26c")), Contains("X-Value: a b&c\r\n"));
}

TEST_CASE("a head that trickles in is given up") {
    Session session;
    session.say("GET / HTTP/1.1\r\n");
    for (int second = 0; second < 11; ++second) {
        CHECK_FALSE(session.was_closed());
        session.say("A: b\r\n");
        run(sleep_for(900ms));
    }
    run(sleep_for(3s));
    CHECK(session.has_ended());
}

TEST_CASE("client and server carry large bodies both ways") {
    const VirtualTime time;
    TaskGroup servers;
    Client client({}, [&](const Url&) {
        Pipe pipe(1460);
        servers.spawn(serve_connection(std::move(pipe.server), handle));
        return connected(pipe);
    });
    const std::string data = pattern(GENERATE(as<std::size_t>(), 0, 1, 4096, 16'384, 100'000));
    for (const char* url : {"http://a.test/whole", "http://a.test/echo"}) {
        CHECK(run(client.send(Request("PUT", url, data))).value().body == data);
        CHECK(run(client.send(Request("PUT", url, Body(source_of(data, 5000))))).value().body == data);
        CHECK(run(client.send(Request("PUT", url, Body(source_of(data, unlimited), data.size()))))
                  .value()
                  .body == data);
    }
    CHECK(servers.size() == 1);
}

TEST_CASE("the blocking calls reach a server over TCP") {
    const VirtualTime time;
    const net::Stack stack = net::open({.link = net::LinkType::loopback}).value();
    net::TcpListener listener = stack.listen(80).value();
    const auto server = spawn(serve(listener, handle, {.max_connections = 2}));

    CHECK(http::get("http://127.0.0.1/a%20b").value().body == "[GET /a b]");
    CHECK(http::post("http://localhost/whole", "text/x", pattern(90'000)).value().body == pattern(90'000));
    CHECK(error_of(http::get("http://127.0.0.1:81/")) == std::errc::connection_refused);
    CHECK(error_of(http::get("http://127.0.0.1/broken")) == std::errc::connection_reset);
    CHECK(error_of(http::get("https://127.0.0.1/")) == Error::tls_not_linked);

    // Clients that would keep their connections must not starve the others.
    std::vector<Client> clients(8);
    std::vector<Job<Result<Response>>> jobs;
    const auto start = now();
    for (Client& client : clients) {
        jobs.push_back(spawn(client.get("http://127.0.0.1/stream")));
    }
    for (auto& job : jobs) {
        CHECK(run(job.join()).value().body == "abcde");
    }
    CHECK(now() - start < ServerOptions().head_timeout);

    // Nor may clients that never say anything.
    const std::array silent = {net::connect("127.0.0.1", 80).value(), net::connect("127.0.0.1", 80).value(),
                               net::connect("127.0.0.1", 80).value()};
    CHECK(http::send(Request("GET", "http://127.0.0.1/"), {.timeout = 5s}).value().ok());
}
