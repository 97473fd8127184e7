#include <r2/net/http/client.hpp>

#include <deque>
#include <vector>

#include <catch2/catch.hpp>

#include "pipe.hpp"

using namespace r2;
using namespace r2::http;
using namespace r2::test;
using namespace std::chrono_literals;
using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;

namespace {

constexpr const char* ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
constexpr const char* chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

std::string redirect(int status, const std::string& location) {
    return "HTTP/1.1 " + std::to_string(status) + " Moved\r\nLocation: " + location +
           "\r\nContent-Length: 5\r\n\r\nmoved";
}

/// Plays the servers: each request that arrives, on whatever connection, gets the next answer verbatim.
class Script {
public:
    enum class Then : unsigned char { stay, hang_up, reset };

    struct Answer {
        std::string text;
        Then then = Then::stay;
    };

    explicit Script(std::deque<Answer> answers, std::size_t max_read = unlimited)
        : answers_(std::move(answers)), max_read_(max_read) {}

    Client client(ClientOptions options = {}) {
        return Client(options, [this](const Url& url) {
            connections_.push_back(url.origin());
            Pipe pipe(max_read_);
            servers_.spawn(serve(std::move(pipe.server)));
            return connected(pipe);
        });
    }

    Result<Response> send(Request request, ClientOptions options = {}) {
        return run(client(options).send(std::move(request)));
    }

    Result<Response> get(const std::string& url = "http://a.test/") { return send(Request("GET", url)); }

    [[nodiscard]] const std::vector<std::string>& requests() const { return requests_; }
    [[nodiscard]] const std::vector<std::string>& connections() const { return connections_; }

private:
    task<> serve(std::unique_ptr<net::Stream> stream) {
        while (true) {
            // Time is virtual, so silence means that the client has sent all that it will.
            std::string request;
            std::array<char, 4096> buffer{};
            Result<std::size_t> count = co_await stream->read(std::as_writable_bytes(std::span(buffer)));
            while (count.value_or(0) != 0) {
                request.append(buffer.data(), *count);
                count = co_await with_timeout(1ms, stream->read(std::as_writable_bytes(std::span(buffer))));
            }
            if (request.empty() || answers_.empty()) {
                co_return;
            }
            requests_.push_back(request);
            const Answer answer = answers_.front();
            answers_.pop_front();
            co_await stream->write(answer.text);
            if (answer.then == Then::reset) {
                stream->abort();
            }
            if (answer.then != Then::stay) {
                co_return;
            }
        }
    }

    VirtualTime time_;
    std::deque<Answer> answers_;
    std::size_t max_read_;
    std::vector<std::string> requests_;
    std::vector<std::string> connections_;
    TaskGroup servers_;
};

using enum Script::Then;

} // namespace

TEST_CASE("a request has exactly the expected bytes") {
    Script script({{"HTTP/1.1 404 Not Found\r\nX-A:  one \r\n\ttwo\r\nContent-Length: 2\r\n\r\nno"}});
    const Response response = script.get("http://a.test:8080/x y?z#fragment").value();
    CHECK(script.requests().at(0) ==
          "GET /x%20y?z HTTP/1.1\r\nHost: a.test:8080\r\nUser-Agent: r2-http\r\n\r\n");
    CHECK(response.status == 404);
    CHECK_FALSE(response.ok());
    CHECK(response.reason == "Not Found");
    CHECK(response.headers.get("x-a") == "one two");
    CHECK(response.body == "no");
}

TEST_CASE("every framing gives the same body, however the bytes arrive") {
    const std::string text =
        GENERATE(as<std::string>(), "HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\nhello world",
                 "HTTP/1.0 200 OK\r\n\r\nhello world", "HTTP/1.1 200\nContent-Length: 11\n\nhello world",
                 "HTTP/1.1 200 \r\nContent-Length: 11\r\ncontent-length: 11\r\n\r\nhello worldEXCESS",
                 "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 "
                 "OK\r\n\r\nhello world",
                 std::string(chunked) + "1\r\nh\r\n00A ;name=\"v\"\r\nello world\r\n0\r\nTrailer: x\r\n\r\n");
    Script script({{text, hang_up}}, GENERATE(as<std::size_t>(), 1, 3, unlimited));
    const Response response = script.get().value();
    CHECK(response.status == 200);
    CHECK(response.body == "hello world");
}

TEST_CASE("a response cut at any byte is an error") {
    const std::string whole =
        GENERATE(as<std::string>(), ok, std::string(chunked) + "2\r\nok\r\n0\r\nA: b\r\n\r\n");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CHECK(error_of(Script({{whole.substr(0, size), hang_up}}).get()) ==
              (size == 0 ? Error::no_response : Error::truncated));
    }
    CHECK(error_of(Script({{"HTTP/1.0 200 OK\r\n\r\nhalf", reset}}).get()) == std::errc::connection_reset);
}

TEST_CASE("a malformed response names its fault") {
    const std::string head = "HTTP/1.1 200 OK\r\n";
    const auto repeat = [](const std::string& text, int count) {
        std::string all;
        for (int index = 0; index < count; ++index) {
            all += text;
        }
        return all;
    };
    const std::vector<std::pair<std::string, Error>> cases = {
        {"SSH-2.0-OpenSSH\r\n", Error::malformed_head},
        {"HTTP/1.1 099 Low\r\n\r\n", Error::malformed_head},
        {head + "Name : x\r\n\r\n", Error::malformed_head},
        {head + "A: b\rC: d\r\n\r\n", Error::malformed_head},
        {head + "Content-Length: -1\r\n\r\n", Error::malformed_head},
        {head + "Content-Length: 18446744073709551616\r\n\r\n", Error::malformed_head},
        {head + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", Error::malformed_head},
        {head + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", Error::malformed_head},
        {head + "Transfer-Encoding: gzip, chunked\r\n\r\n", Error::unsupported_coding},
        {head + "A: " + std::string(70'000, 'x'), Error::head_too_large},
        {head + repeat("A: b\r\n", 257) + "\r\n", Error::head_too_large},
        {repeat("HTTP/1.1 102 Processing\r\n\r\n", 3000), Error::head_too_large},
        {repeat("\r\n", 40'000), Error::head_too_large},
        {head + "Content-Length: 99999999999\r\n\r\n", Error::body_too_large},
        {chunked + std::string("0x2\r\nok\r\n0\r\n\r\n"), Error::malformed_chunk},
        {chunked + std::string("2\r\nokay\r\n0\r\n\r\n"), Error::malformed_chunk},
        {chunked + std::string("2\nok\r\n0\r\n\r\n"), Error::malformed_chunk},
        {chunked + std::string("10000000000000000\r\n"), Error::malformed_chunk},
        {chunked + ("0\r\n" + repeat("A: b\r\n", 3000)), Error::malformed_chunk},
    };
    for (const auto& [text, error] : cases) {
        CAPTURE(text.substr(0, 80));
        CHECK(error_of(Script({{text, hang_up}}).get()) == error);
    }
}

TEST_CASE("the body limit is exact") {
    const std::string body = pattern(10'000);
    const std::string text = GENERATE_REF(as<std::string>(), "HTTP/1.1 200 OK\r\n\r\n" + body,
                                          "HTTP/1.1 200 OK\r\nContent-Length: 10000\r\n\r\n" + body,
                                          chunked + ("2710\r\n" + body + "\r\n0\r\n\r\n"));
    const auto get_at_most = [&](std::size_t limit) {
        return Script({{text, hang_up}}).send(Request("GET", "http://a.test/"), {.max_body_size = limit});
    };
    CHECK(get_at_most(10'000).value().body == body);
    CHECK(error_of(get_at_most(9'999)) == Error::body_too_large);
}

TEST_CASE("responses without a body leave the connection usable") {
    Script script({{"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n"},
                   {"HTTP/1.1 204 No Content\r\n\r\n"},
                   {"HTTP/1.1 304 Not Modified\r\nTransfer-Encoding: chunked\r\n\r\n"},
                   {ok}});
    Client client = script.client();
    CHECK(run(client.send(Request("HEAD", "http://a.test/"))).value().body.empty());
    CHECK(run(client.get("http://a.test/")).value().status == 204);
    CHECK(run(client.get("http://a.test/")).value().status == 304);
    CHECK(run(client.get("http://a.test/")).value().body == "ok");
    CHECK(script.connections().size() == 1);
}

TEST_CASE("text that would break out of its place is refused before connecting") {
    Script script({});
    CHECK(error_of(script.get("http://a.test/\r\nX: y")) == Error::invalid_url);
    CHECK(error_of(script.send(Request("GET /x", "http://a.test/"))) == Error::invalid_method);
    for (const Headers& headers :
         {Headers{{"A", "b\r\nC: d"}}, Headers{{"A", "b\n"}}, Headers{{"A\r\nB", "c"}},
          Headers{{"A: b", "c"}}, Headers{{"", "c"}}, Headers{{"Host", "a\rb"}}}) {
        Request request("GET", "http://a.test/");
        request.headers = headers;
        const auto response = script.send(std::move(request));
        CHECK(error_of(response) == Error::invalid_header);
    }
    CHECK(script.connections().empty());
}

TEST_CASE("a request's framing follows from its body") {
    Script script({{ok}});
    const auto sent = [&](const char* method, Body body) {
        Request request(method, "http://a.test/", std::move(body));
        request.headers = {{"User-Agent", "test"}, {"Content-Length", "999"}};
        const auto response = script.send(std::move(request));
        REQUIRE(response.has_value());
        return script.requests().at(0).substr(script.requests().at(0).find("test\r\nUser-Agent: test\r\n") +
                                              24);
    };
    SECTION("bytes") {
        CHECK(sent("PROPFIND", "abc") == "Content-Length: 3\r\n\r\nabc");
    }
    SECTION("nothing") {
        CHECK(sent("POST", {}) == "Content-Length: 0\r\n\r\n");
    }
    SECTION("a source of known length") {
        CHECK(sent("PUT", Body(source_of("abcde", 2), 5)) == "Content-Length: 5\r\n\r\nabcde");
    }
    SECTION("a source of unknown length") {
        CHECK(sent("PUT", Body(source_of("abcde", 3))) ==
              "Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n2\r\nde\r\n0\r\n\r\n");
    }
}

TEST_CASE("a source that fails or miscounts never completes its request") {
    Script script({{ok}});
    const auto put = [&](Body body) {
        const std::error_code error =
            error_of(script.send(Request("PUT", "http://a.test/", std::move(body))));
        run(sleep_for(1s));
        CHECK_THAT(script.requests().at(0), EndsWith("\r\n\r\nab"));
        return error;
    };
    SECTION("too long") {
        CHECK(put(Body(source_of("abcdef", 2), 4)) == Error::wrong_body_length);
    }
    SECTION("too short") {
        CHECK(put(Body(source_of("ab", 2), 4)) == Error::wrong_body_length);
    }
    SECTION("failing") {
        CHECK(put(Body(source_of("ab", 2, make_error_code(std::errc::io_error)), 4)) == std::errc::io_error);
    }
}

TEST_CASE("an answer that interrupts an upload is still read") {
    Pipe pipe;
    REQUIRE(run(pipe.server->write("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n")).has_value());
    pipe.server.reset();
    Client client({}, [&](const Url&) { return connected(pipe); });
    CHECK(run(client.send(Request("POST", "http://a.test/", pattern(200'000)))).value().status == 413);
}

TEST_CASE("redirects rewrite the method as RFC 9110 says") {
    const auto [status, method, second] = GENERATE(table<int, std::string, std::string>({
        {301, "POST", "GET"},
        {302, "POST", "GET"},
        {302, "PUT", "PUT"},
        {303, "PUT", "GET"},
        {307, "POST", "POST"},
        {308, "POST", "POST"},
    }));
    Script script({{redirect(status, "../c?d")}, {ok}});
    Request request(method, "http://a.test/a/b/", "data");
    request.headers.add("Content-Type", "text/x");
    const auto response = script.send(std::move(request));
    CHECK(response.value().url.to_string() == "http://a.test/a/c?d");

    const std::string& repeated = script.requests().at(1);
    CHECK_THAT(repeated, StartsWith(second + " /a/c?d "));
    CHECK(repeated.ends_with("data") == (second == method));
    CHECK(repeated.contains("text/x") == (second == method));
    CHECK(script.connections().size() == 1);
}

TEST_CASE("credentials stay with their origin") {
    const std::string elsewhere = GENERATE("http://b.test/", "http://a.test:81/", "//b.test/");
    Script script(
        {{redirect(302, "http://a.test/2")}, {redirect(302, elsewhere)}, {redirect(302, "/4")}, {ok}});
    Request request("GET", "http://Aladdin:open%20sesame@a.test/");
    request.headers = {{"Cookie", "secret"}, {"X-Api-Key", "secret"}, {"Accept", "text/x"}};
    const auto response = script.send(std::move(request));
    REQUIRE(response.has_value());

    CHECK_THAT(script.requests().at(1), Contains("Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==\r\n") &&
                                            Contains("Cookie: secret") && Contains("X-Api-Key: secret"));
    for (const std::string& sent : {script.requests().at(2), script.requests().at(3)}) {
        CHECK_THAT(sent, !Contains("Authorization") && !Contains("secret") && Contains("Accept: text/x"));
    }
}

TEST_CASE("some redirects are not followed") {
    CHECK(error_of(Script({{redirect(302, "http://a.test/")}}).get("https://a.test/")) ==
          Error::insecure_redirect);
    CHECK(error_of(Script({{redirect(302, "file:///x")}}).get()) == Error::unsupported_scheme);
    CHECK(error_of(Script({{redirect(307, "/x")}})
                       .send(Request("PUT", "http://a.test/", Body(source_of("a", 1))))) ==
          Error::body_not_repeatable);
    CHECK(
        Script({{redirect(302, "/x")}}).send(Request("GET", "http://a.test/"), {.max_redirects = 0})->body ==
        "moved");
    CHECK(Script({{"HTTP/1.1 302 Found\r\n\r\n", hang_up}}).get()->status == 302);

    Script loop(std::deque<Script::Answer>(20, {redirect(302, "/")}));
    CHECK(error_of(loop.get()) == Error::too_many_redirects);
    CHECK(loop.requests().size() == 11);
}

TEST_CASE("a connection is reused only while it is clean") {
    const auto [first, then, connections] = GENERATE(table<std::string, Script::Then, std::size_t>({
        {ok, stay, 1},
        {ok, hang_up, 2},
        {std::string(ok) + "HTTP/1.1 200 Forged\r\n\r\n", stay, 2},
        {"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n", stay, 2},
        {"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n", stay, 2},
        {"HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\nContent-Length: 0\r\n\r\n", stay, 1},
    }));
    Script script({{first, then}, {ok}}, GENERATE(as<std::size_t>(), 1, unlimited));
    Client client = script.client();
    REQUIRE(run(client.get("http://a.test/")).has_value());
    CHECK(run(client.send(Request("POST", "http://a.test/", "x"))).value().body == "ok");
    CHECK(script.connections().size() == connections);
}

TEST_CASE("a request lost to a closing connection is repeated only if that is safe") {
    Script script({{ok}, {"", GENERATE(hang_up, reset)}, {ok}});
    Client client = script.client();
    REQUIRE(run(client.get("http://a.test/")).has_value());
    const std::string method = GENERATE("GET", "POST");
    CHECK(run(client.send(Request(method, "http://a.test/"))).has_value() == (method == "GET"));
    CHECK(script.requests().size() == (method == "GET" ? 3 : 2));
}

TEST_CASE("the pool keeps origins apart and drops its oldest connection") {
    Script script(std::deque<Script::Answer>(6, {ok}));
    Client client = script.client({.max_idle_connections = 2});
    for (const char* url : {"http://a.test", "https://a.test", "http://a.test", "http://b.test",
                            "http://a.test", "https://a.test"}) {
        REQUIRE(run(client.get(url)).has_value());
    }
    CHECK(script.connections() ==
          std::vector<std::string>{"http://a.test", "https://a.test", "http://b.test", "https://a.test"});
}

TEST_CASE("a stall times out, and its connection is not used again") {
    Script script({{GENERATE("", "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nha")}, {ok}});
    Client client = script.client({.timeout = 5s});
    const auto start = now();
    SECTION("by the client's own limit") {
        CHECK(error_of(run(client.get("http://a.test/"))) == std::errc::timed_out);
    }
    SECTION("by the caller's") {
        CHECK(error_of(run(with_timeout(1s, client.get("http://a.test/")))) == std::errc::timed_out);
    }
    CHECK(now() - start < 6s);
    CHECK(run(client.get("http://a.test/")).value().body == "ok");
    CHECK(script.connections().size() == 2);
}

TEST_CASE("a streamed response has no limit and may outlive its client") {
    const std::string body = pattern(50'000);
    Script script({{"HTTP/1.1 200 OK\r\nContent-Length: 50000\r\n\r\n" + body}});
    auto response = run(script.client({.max_body_size = 10}).open(Request("GET", "http://a.test/"))).value();
    CHECK(response.length_left() == body.size());
    CHECK(run(read_to_end(response, GENERATE(as<std::size_t>(), 100, 9000))).value() == body);
}
