#include <r2/net/http/headers.hpp>
#include <r2/net/http/url.hpp>

#include <catch2/catch.hpp>

using namespace r2::http;
using namespace std::string_literals;

namespace {

std::string text_of(const r2::Result<Url>& url) {
    return url ? url->to_string() : url.error().message();
}

} // namespace

TEST_CASE("a URL splits into its parts") {
    const Url url = Url::parse("HTTPS://al%69ce:p%40ss@Example.COM:8443/a/b?q=1#top").value();
    CHECK(url.is_secure());
    CHECK(url.host() == "example.com");
    CHECK(url.port() == 8443);
    CHECK(url.target() == "/a/b?q=1");
    CHECK(url.credentials() == "alice:p@ss");
    CHECK(url.to_string() == "https://example.com:8443/a/b?q=1");
    CHECK(Url::parse("http://example.com")->port() == 80);
    CHECK(Url::parse("https://example.com")->port() == 443);
    CHECK(Url::parse("http://token@example.com")->credentials() == "token:");
}

TEST_CASE("a URL as people type it is normalised") {
    const auto [typed, normal] = GENERATE(table<std::string, std::string>({
        {"http://example.com", "http://example.com/"},
        {"  http://example.com:80/ \t", "http://example.com/"},
        {"http://example.com:/x", "http://example.com/x"},
        {"http://example.com?q=/../", "http://example.com/?q=/../"},
        {"http://example.com#a/b", "http://example.com/"},
        {"http://example.com/a b/\xc3\xa9?x=\"y z\"", "http://example.com/a%20b/%C3%A9?x=%22y%20z%22"},
        {"http://example.com/a%20b", "http://example.com/a%20b"},
        {"http://example.com/a/../../b//c/.", "http://example.com/b//c/"},
    }));
    CHECK(text_of(Url::parse(typed)) == normal);
}

TEST_CASE("a bad URL is refused") {
    for (const std::string& text :
         {"http://"s, "http:///path"s, "http://a b/"s, "http://a:0/"s, "http://a:65536/"s, "http://a:+80/"s,
          "http://a:8x/"s, "http://[::1]/"s, "http://a\\@b/"s, "http://u%zz@a/"s, "http://a/x\r\nHost: b"s,
          "http://a/x\n"s, "http://a/#\n"s, "http://a/\0x"s, "http://a\t.b/"s}) {
        CHECK(text_of(Url::parse(text)) == "invalid URL");
    }
    for (const char* text : {"", "example.com", "example.com:80/", "ftp://a/", "http:/a", "file:///etc"}) {
        CHECK(text_of(Url::parse(text)) == make_error_code(Error::unsupported_scheme).message());
    }
}

TEST_CASE("references resolve as in RFC 3986, 5.4") {
    const auto [reference, expected] = GENERATE(table<std::string, std::string>({
        {"g", "http://a/b/c/g"},
        {"./g", "http://a/b/c/g"},
        {"g/", "http://a/b/c/g/"},
        {"/g", "http://a/g"},
        {"//g", "http://g/"},
        {"?y", "http://a/b/c/d;p?y"},
        {"g?y#s", "http://a/b/c/g?y"},
        {"#s", "http://a/b/c/d;p?q"},
        {"", "http://a/b/c/d;p?q"},
        {".", "http://a/b/c/"},
        {"..", "http://a/b/"},
        {"../../../g", "http://a/g"},
        {"g..", "http://a/b/c/g.."},
        {"g;x=1/../y", "http://a/b/c/y"},
        {"g?y/../x:z", "http://a/b/c/g?y/../x:z"},
        {"https://b:1/", "https://b:1/"},
        {"@evil", "http://a/b/c/@evil"},
    }));
    CHECK(text_of(Url::parse("http://a/b/c/d;p?q")->resolve(reference)) == expected);
}

TEST_CASE("credentials follow only references that name no host") {
    const Url base = Url::parse("http://u:p@a/").value();
    CHECK(base.resolve("/x")->credentials() == "u:p");
    CHECK(base.resolve("//b/x")->credentials().empty());
    CHECK(base.resolve("http://b/x")->credentials().empty());
}

TEST_CASE("percent-encoding keeps every byte") {
    std::string bytes;
    for (int value = 0; value < 256; ++value) {
        bytes += static_cast<char>(value);
    }
    CHECK(percent_decode(percent_encode(bytes)).value() == bytes);
    CHECK(percent_encode("a/b c&d~") == "a%2Fb%20c%26d~");
    for (const char* text : {"%", "%4", "%4g", "%-1", "%+1"}) {
        CHECK_FALSE(percent_decode(text).has_value());
    }
}

TEST_CASE("header names match in any case") {
    Headers headers{{"Set-Cookie", "a"}, {"Connection", "Upgrade, CLOSE"}, {"set-cookie", "b"}};
    CHECK(headers.get("SET-COOKIE") == "a");
    CHECK(headers.lists("connection", "close"));
    CHECK_FALSE(headers.lists("connection", "clos"));

    headers.add_default("Set-Cookie", "c");
    CHECK(headers.size() == 3);
    headers.set(headers.begin()->name, headers.begin()->value);
    CHECK(headers.size() == 2);
    CHECK(headers.get("Set-Cookie") == "a");
    headers.remove("CONNECTION");
    CHECK_FALSE(headers.contains("Connection"));
}
