#include <catch2/catch.hpp>

#include "dns/cache.hpp"
#include "dns/lookup.hpp"
#include "dns_replies.hpp"

using namespace std::chrono_literals;
using namespace std::string_literals;
using namespace r2::net;
using namespace r2::test;

namespace {

constexpr Ipv4Address first_server{10, 0, 0, 53};
constexpr Ipv4Address second_server{10, 0, 0, 54};
constexpr Ipv4Address web{192, 0, 2, 1};
constexpr Ipv4Address other{192, 0, 2, 2};

dns::Name name(std::string_view text) {
    return dns::Name::parse(text).value();
}

std::string repeated(std::string_view piece, int count) {
    std::string text;
    for (int done = 0; done < count; ++done) {
        text += piece;
    }
    return text;
}

/// A lookup, and the server's side of it.
struct Transcript {
    explicit Transcript(std::string_view host = "www.example.test", NameServers servers = {first_server},
                        dns::Transport transport = dns::Transport::udp)
        : lookup(name(host), servers, transport, 0x4444'3333'2222'1111) {}

    void expect_query(Time at, Ipv4Address to = first_server, dns::Transport over = dns::Transport::udp) {
        const auto sent = lookup.poll(at);
        REQUIRE(sent);
        CHECK(sent->server == to);
        CHECK(sent->transport == over);
        server = to;
        query = text_of(sent->message);
    }

    void deliver(const std::string& message) { lookup.receive({server, 53}, bytes_of(message)); }

    void reply(const std::vector<std::string>& answers, unsigned flags = dns_flags::success) {
        deliver(reply_to(query, answers, flags));
    }

    [[nodiscard]] dns::Answer answer() const { return lookup.outcome().value().value(); }

    [[nodiscard]] std::vector<Ipv4Address> addresses() const {
        const dns::Answer found = answer();
        return {found.addresses().begin(), found.addresses().end()};
    }

    void expect_failure(Time at, Error error) {
        CHECK_FALSE(lookup.poll(at));
        REQUIRE_FALSE(lookup.outcome().value().has_value());
        CHECK(lookup.outcome()->error() == error);
    }

    dns::Lookup lookup;
    Ipv4Address server;
    std::string query;
};

} // namespace

TEST_CASE("host names are checked") {
    CHECK(name("Example.TEST.") == name("example.test"));
    CHECK(text_of(name("_a-1.9b").wire()) == wire_name("_a-1.9b"));
    CHECK(name(repeated("a.", 126) + "a").wire().size() == 255);
    CHECK(name(repeated("a", 63)).wire().size() == 65);

    for (const std::string& bad :
         {""s, "."s, ".a"s, "a..b"s, "a.."s, "a b"s, " a"s, "a\r\n"s, "a\0b"s, "a:80"s, "\xc3\xa9.test"s,
          repeated("a", 64), repeated("a.", 126) + "aa"}) {
        CAPTURE(bad);
        CHECK(dns::Name::parse(bad) == r2::fail(Error::invalid_name));
    }
    for (const char* mistyped : {"10.0.0.256", "010.0.0.1", "10.1", "12345"}) {
        CHECK(dns::Name::parse(mistyped) == r2::fail(Error::invalid_address));
    }

    CHECK(name("LocalHost.").is_localhost());
    CHECK(name("app.localhost").is_localhost());
    CHECK_FALSE(name("localhost.test").is_localhost());
    CHECK_FALSE(name("notlocalhost").is_localhost());
}

TEST_CASE("a query asks for one name's addresses, with recursion") {
    Transcript dns("A.Test");
    dns.expect_query(0s);
    CHECK(dns.query == "\x11\x11\1\0\0\1\0\0\0\0\0\0\1a\4test\0\0\1\0\1"s);
}

TEST_CASE("the answer has every address in order, and the shortest time to live") {
    Transcript dns;
    dns.expect_query(0s);
    dns.reply({record(asked_name, 16, 1, "\2hi"), address_record(asked_name, web, 300),
               address_record(wire_name("WWW.Example.test"), other, 200)});
    CHECK(dns.addresses() == std::vector{web, other});
    CHECK(dns.answer().time_to_live == 200s);
}

TEST_CASE("times to live are bounded") {
    const auto [stated, kept] =
        GENERATE(table<std::uint32_t, long>({{0x8000'0001, 0}, {0x7fff'ffff, 86400}}));
    Transcript dns;
    dns.expect_query(0s);
    dns.reply({address_record(asked_name, web, stated)});
    CHECK(dns.answer().time_to_live.count() == kept);
}

TEST_CASE("addresses past the eighth are left out") {
    Transcript dns;
    dns.expect_query(0s);
    dns.reply(std::vector(20, address_record(asked_name, web)));
    CHECK(dns.addresses() == std::vector(8, web));
}

TEST_CASE("a silent server is asked four times") {
    Transcript dns;
    for (const Time at : {0s, 1s, 2s, 4s}) {
        CHECK(dns.lookup.deadline() == at);
        dns.expect_query(at);
        CHECK_FALSE(dns.lookup.poll(at + 999ms));
    }
    CHECK(dns.lookup.deadline() == 8s);
    dns.expect_failure(8s, Error::name_server_silent);
}

TEST_CASE("servers take turns, and a late reply counts") {
    Transcript dns("a.test", {first_server, second_server});
    dns.expect_query(0s, first_server);
    const std::string late = reply_to(dns.query, {address_record(asked_name, web)});
    dns.expect_query(1s, second_server);
    dns.lookup.receive({first_server, 53}, bytes_of(late));
    CHECK(dns.addresses() == std::vector{web});
}

TEST_CASE("a failing server gives way at once") {
    Transcript dns("a.test", {first_server, second_server});
    dns.expect_query(0s, first_server);
    dns.lookup.give_up_server(Error::host_unreachable);
    dns.expect_query(5ms, second_server);
    dns.reply({}, dns_flags::server_failure);
    dns.expect_failure(10ms, Error::name_server_failure);
}

TEST_CASE("each way to have no address has its own error") {
    Transcript dns("a.test", {first_server, second_server});
    dns.expect_query(0s);
    SECTION("no such name") {
        dns.reply({}, dns_flags::no_such_name);
        dns.expect_failure(1ms, Error::name_not_found);
    }
    SECTION("only another name's address") {
        dns.reply({address_record(wire_name("b.test"), web)});
        dns.expect_failure(1ms, Error::no_address_for_name);
    }
    SECTION("no server") {
        Transcript("a.test", {}).expect_failure(0s, Error::no_name_server);
    }
}

TEST_CASE("replies to something else are ignored") {
    Transcript dns;
    dns.expect_query(0s);
    const std::string forged = reply_to(dns.query, {address_record(asked_name, other)});
    dns.lookup.receive({second_server, 53}, bytes_of(forged));
    dns.lookup.receive({{}, 53}, bytes_of(forged));
    dns.lookup.receive({first_server, 54}, bytes_of(forged));
    dns.deliver(dns.query);
    const std::size_t id = 0;
    const std::size_t letter = 13;
    const std::size_t type = dns.query.size() - 3;
    for (const std::size_t changed : {id, letter, type}) {
        std::string reply = forged;
        ++reply[changed];
        dns.deliver(reply);
    }
    CHECK_FALSE(dns.lookup.outcome().has_value());
    CHECK(dns.lookup.deadline() == 1s);

    dns.reply({address_record(asked_name, web)});
    CHECK(dns.addresses() == std::vector{web});
}

TEST_CASE("aliases are followed") {
    Transcript dns;
    dns.expect_query(0s);
    const std::string edge = label("edge") + pointer(16);

    SECTION("within a reply, in any order") {
        dns.reply(
            {address_record(wire_name("host.test"), web, 500), alias_record(edge, wire_name("host.test"), 30),
             address_record(wire_name("stranger.test"), other, 1), alias_record(asked_name, edge, 400)});
    }
    SECTION("by a new query with a new id") {
        dns.reply({alias_record(asked_name, edge, 30)});
        dns.expect_query(5ms);
        CHECK(dns.query.starts_with("\x22\x22"));
        CHECK(dns.query.substr(12) == wire_name("edge.example.test") + u16(1) + u16(1));
        dns.reply({address_record(asked_name, web, 500)});
    }
    CHECK(dns.addresses() == std::vector{web});
    CHECK(dns.answer().time_to_live == 30s);
}

TEST_CASE("a ring of aliases ends") {
    Transcript dns;
    SECTION("within a reply") {
        dns.expect_query(0s);
        dns.reply(
            {alias_record(asked_name, wire_name("b.test")), alias_record(wire_name("b.test"), asked_name)});
    }
    SECTION("across replies") {
        for (int hop = 0; hop <= 16; ++hop) {
            dns.expect_query(0s);
            dns.reply({alias_record(asked_name, wire_name(hop % 2 == 0 ? "b.test" : "c.test"))});
        }
    }
    dns.expect_failure(1ms, Error::malformed_reply);
}

TEST_CASE("a truncated reply is not believed, and its server is asked over TCP") {
    Transcript dns("a.test", {first_server, second_server});
    dns.expect_query(0s, first_server);
    dns.expect_query(1s, second_server);
    dns.reply({address_record(asked_name, other)}, dns_flags::truncated);
    dns.expect_query(1s, second_server, dns::Transport::tcp);

    SECTION("which answers") {
        dns.reply({address_record(asked_name, web)});
        CHECK(dns.addresses() == std::vector{web});
    }
    SECTION("and then the other") {
        dns.reply({}, dns_flags::truncated);
        dns.expect_query(2s, first_server, dns::Transport::tcp);
        CHECK(dns.lookup.deadline() == 10s);
    }
}

TEST_CASE("a malformed answer is refused") {
    Transcript dns;
    dns.expect_query(0s);
    const std::size_t here = dns.query.size();
    const std::string long_label = label(repeated("a", 63));
    const auto answer = GENERATE_COPY(values<std::string>({
        address_record(pointer(here), web),                      // A pointer to itself.
        address_record(pointer(here + 2) + pointer(here), web),  // Two that aim at each other.
        address_record(label("a") + pointer(here), web),         // A loop that grows the name.
        address_record(pointer(0x3fff), web),                    // Past the end.
        address_record(label(repeated("a", 64)) + '\0', web),    // A reserved kind of label.
        address_record(repeated(long_label, 4) + '\0', web),     // 257 bytes.
        record(asked_name, 1, 60, "\1\2\3"),                     // A short address.
        alias_record(asked_name, wire_name("b.test") + "extra"), // An alias that is not just a name.
    }));
    dns.reply({answer});
    dns.expect_failure(1ms, Error::malformed_reply);
}

TEST_CASE("no reply that is cut short gives an address") {
    const dns::Question question{7, name("a.test")};
    std::array<std::byte, dns::max_query_size> buffer{};
    const std::string reply =
        reply_to(text_of(dns::write_query(question, buffer)),
                 {alias_record(asked_name, wire_name("b.test")), address_record(wire_name("b.test"), web)});
    for (std::size_t size = 0; size <= reply.size(); ++size) {
        const std::vector cut(bytes_of(reply).begin(), bytes_of(reply).first(size).end());
        CHECK((dns::read_reply(question, cut).kind == dns::Reply::Kind::addresses) == (size == reply.size()));
    }
}

TEST_CASE("a name of many labels resolves, even with a pointer after each") {
    const int labels = GENERATE(40, 127);
    Transcript dns(repeated("a.", labels));
    dns.expect_query(0s);

    // The chain lies in the data of a record of an unknown type.
    const std::size_t start = dns.query.size() + 12;
    std::string chain = label("a") + '\0';
    std::size_t head = start;
    for (int count = 1; count < labels; ++count) {
        chain += label("a") + pointer(std::exchange(head, start + chain.size()));
    }
    dns.reply({record(asked_name, 99, 60, chain), address_record(pointer(head), web)});
    CHECK(dns.addresses() == std::vector{web});
}

TEST_CASE("the cache keeps an answer for its time to live") {
    dns::Cache cache;
    cache.store(name("a.test"), {{other}, 1, 500s}, 0s);
    cache.store(name("a.test"), {{web}, 1, 60s}, 10s);
    cache.store(name("b.test"), {{web}, 1, 0s}, 10s);
    CHECK_FALSE(cache.find(name("b.test"), 10s));
    CHECK(cache.find(name("A.test."), 69'999ms).value().addresses().front() == web);
    CHECK_FALSE(cache.find(name("a.test"), 70s));
}

TEST_CASE("a full cache drops the answer unused for longest") {
    dns::Cache cache;
    for (std::size_t index = 0; index <= dns::Cache::capacity; ++index) {
        cache.store(name("host" + std::to_string(index)), {{web}, 1, 60s}, 0s);
        CHECK(cache.find(name("host0"), 0s));
    }
    CHECK_FALSE(cache.find(name("host1"), 0s));
    CHECK(cache.find(name("host2"), 0s));
}
