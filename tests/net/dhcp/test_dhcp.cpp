#include <catch2/catch.hpp>

#include "dhcp/client.hpp"
#include "dhcp_replies.hpp"

using namespace std::chrono_literals;
using namespace std::string_literals;
using namespace r2::net;
using namespace r2::test;

namespace {

constexpr MacAddress mac{{2, 4, 6, 8, 10, 12}};
constexpr Ipv4Address server{10, 1, 0, 1};
constexpr Ipv4Address other_server{10, 1, 0, 9};
constexpr Ipv4Address offered{10, 1, 2, 3};
constexpr Ipv4Address everyone = Ipv4Address::broadcast();
constexpr Settings leased{offered, {255, 255, 0, 0}, {10, 1, 0, 254}, {{{10, 1, 0, 53}, {10, 1, 0, 54}}}};

const std::string network = dhcp_option(1, "\xff\xff\0\0"s) + dhcp_option(3, "\12\1\0\xfe\12\1\0\xfd"s) +
                            dhcp_option(6, "\12\1\0\x35\12\1\0\x36"s);
const std::string lease_1000s = dhcp_option(51, u32(1000));

/// A client, and the server's side of it.
struct Transcript {
    void expect(Time at, const std::string& type, Ipv4Address to = everyone) {
        CHECK(client.deadline() == at);
        CHECK_FALSE(client.poll(at - 1ms));
        now = at;
        take(client.poll(at), type, to);
    }

    void take(const std::optional<dhcp::Client::Datagram>& sent, const std::string& type, Ipv4Address to) {
        REQUIRE(sent);
        CHECK(sent->to == Endpoint{to, 67});
        request = text_of(sent->payload);
        options = dhcp_options_of(request);
        CHECK(options[53] == type);
    }

    void deliver(const std::string& message) { client.receive(bytes_of(message), now); }

    void reply(const std::string& type, const std::string& with = network + lease_1000s,
               Ipv4Address from = server, Ipv4Address yours = offered) {
        deliver(dhcp_reply_to(request, type, from, yours, with));
    }

    void reach_requesting() {
        expect(0s, dhcp_type::discover);
        reply(dhcp_type::offer);
        expect(0s, dhcp_type::request);
    }

    void bind(const std::string& with = network + lease_1000s) {
        reach_requesting();
        reply(dhcp_type::ack, with);
    }

    [[nodiscard]] std::string transaction() const { return request.substr(4, 4); }
    [[nodiscard]] std::string current_address() const { return request.substr(12, 4); }

    dhcp::Client client{mac, 0x1234'5600}; // Its low byte is the jitter.
    Time now{};
    std::string request;
    std::map<int, std::string> options;
};

} // namespace

TEST_CASE_METHOD(Transcript, "discover, offer, request and acknowledge") {
    expect(0s, dhcp_type::discover);
    CHECK(request.size() == 300);
    CHECK(request.substr(0, 34) == "\1\1\6\0\x12\x34\x56\0"s + std::string(20, '\0') + "\2\4\6\10\12\14");
    CHECK(request.substr(236, 4) == "\x63\x82\x53\x63");
    CHECK(options == std::map<int, std::string>{{53, dhcp_type::discover}, {55, "\1\3\6"}});

    now = 20ms;
    reply(dhcp_type::offer);
    reply(dhcp_type::offer, network, other_server, {10, 1, 9, 9});
    expect(20ms, dhcp_type::request);
    CHECK(transaction() == u32(0x1234'5600));
    CHECK(current_address() == u32(0));
    CHECK(options[50] == wire_address(offered));
    CHECK(options[54] == wire_address(server));
    CHECK(client.settings() == Settings{});

    now = 900ms;
    reply(dhcp_type::ack);
    CHECK(client.settings() == leased);
    CHECK(client.deadline() == 500s + 20ms);
}

TEST_CASE_METHOD(Transcript, "discovery backs off to 64 seconds") {
    for (const unsigned second : {0, 1, 3, 7, 15, 31, 63, 127, 191, 255}) {
        expect(second * 1s, dhcp_type::discover);
        CHECK(request.substr(8, 2) == u16(second));
    }
}

TEST_CASE_METHOD(Transcript, "an offer that is not confirmed is given up") {
    reach_requesting();
    for (const Time at : {1s, 3s, 7s}) {
        expect(at, dhcp_type::request);
    }
    expect(15s, dhcp_type::discover);
    CHECK(transaction() != u32(0x1234'5600));
}

TEST_CASE_METHOD(Transcript, "a lease is renewed with its server at half its time") {
    bind();
    expect(500s, dhcp_type::request, server);
    CHECK(current_address() == wire_address(offered));
    CHECK_FALSE(options.contains(50));
    CHECK_FALSE(options.contains(54));

    reply(dhcp_type::ack, network + dhcp_option(51, u32(4000)));
    CHECK(client.settings() == leased);
    expect(2500s, dhcp_type::request, server);
}

TEST_CASE_METHOD(Transcript, "a silent server leads to rebinding") {
    bind();
    for (const Time at : {500'000ms, 687'500ms, 781'250ms, 841'250ms}) {
        expect(at, dhcp_type::request, server);
    }
    expect(875s, dhcp_type::request, everyone);
    CHECK(client.settings() == leased);

    SECTION("where another server takes over") {
        reply(dhcp_type::ack, network + lease_1000s, other_server);
        expect(1375s, dhcp_type::request, other_server);
    }
    SECTION("and then to the end of the lease") {
        expect(937'500ms, dhcp_type::request, everyone);
        expect(997'500ms, dhcp_type::request, everyone);
        expect(1000s, dhcp_type::discover);
        CHECK(client.settings() == Settings{});
        CHECK(current_address() == u32(0));
    }
}

TEST_CASE_METHOD(Transcript, "a lease that ran out unobserved is not used") {
    bind();
    take(client.poll(5000s), dhcp_type::discover, everyone);
    CHECK(client.settings() == Settings{});
}

TEST_CASE_METHOD(Transcript, "a refusal ends the lease, and discovery starts after a pause") {
    bind();
    expect(500s, dhcp_type::request, server);
    reply(dhcp_type::nak, "", other_server, {});
    CHECK(client.settings() == leased);
    reply(dhcp_type::nak, "", server, {});
    CHECK(client.settings() == Settings{});
    expect(501s, dhcp_type::discover);
}

TEST_CASE_METHOD(Transcript, "the server's times are used if they make sense") {
    const auto [lease, renewal, rebinding, renew_at] =
        GENERATE(table<std::uint32_t, std::uint32_t, std::uint32_t, long>({
            {1000, 100, 200, 100'000},
            {1000, 2000, 3000, 500'000},
            {1000, 0, 200, 200'000},
            {1, 0, 0, 5'000},
            {0xffff'ffff, 0, 0, 2'147'483'647'500},
        }));
    bind(dhcp_option(51, u32(lease)) + dhcp_option(58, u32(renewal)) + dhcp_option(59, u32(rebinding)));
    CHECK(client.deadline().count() == renew_at);
    CHECK(client.settings() == Settings{offered, {255, 255, 255, 0}});
}

TEST_CASE_METHOD(Transcript, "options may be padded, and go on in the header") {
    reach_requesting();
    std::string ack =
        dhcp_reply_to(request, dhcp_type::ack, server, offered, "\0\0"s + dhcp_option(52, "\3"));
    ack.replace(108, network.size(), network);
    ack.replace(44, lease_1000s.size(), lease_1000s);
    deliver(ack);
    CHECK(client.settings() == leased);
}

TEST_CASE_METHOD(Transcript, "foreign, senseless and malformed replies are ignored") {
    reach_requesting();
    const std::string good = dhcp_reply_to(request, dhcp_type::ack, server, offered, network + lease_1000s);
    for (const std::size_t changed : {0, 1, 2, 7, 33, 236}) {
        std::string ack = good;
        ++ack[changed];
        deliver(ack);
    }
    for (std::size_t size = 0; size < good.size() - 1; ++size) {
        const std::vector cut(bytes_of(good).begin(), bytes_of(good).first(size).end());
        client.receive(cut, now);
    }
    for (const Ipv4Address yours : {Ipv4Address(), everyone, Ipv4Address::loopback(), {224, 0, 0, 1}}) {
        reply(dhcp_type::ack, network + lease_1000s, server, yours);
    }
    reply(dhcp_type::ack, dhcp_option(1, "\xff\0\xff\0"s) + lease_1000s);
    reply(dhcp_type::ack, network + lease_1000s, other_server);
    reply(dhcp_type::offer);
    CHECK(client.settings() == Settings{});

    deliver(good);
    CHECK(client.settings() == leased);
    reply(dhcp_type::nak); // Late, and for a transaction that is over.
    CHECK(client.settings() == leased);
}

TEST_CASE_METHOD(Transcript, "release gives the lease back once") {
    bind();
    take(client.release(), dhcp_type::release, everyone);
    CHECK(current_address() == wire_address(offered));
    CHECK(options == std::map<int, std::string>{{53, dhcp_type::release}, {54, wire_address(server)}});
    CHECK(client.settings() == Settings{});
    CHECK_FALSE(client.release());
    CHECK_FALSE(client.poll(5000s));
}
