#include <algorithm>
#include <numeric>
#include <vector>

#include <catch2/catch.hpp>

#include "raw_calls.hpp"

using namespace sim_test;
using Frame = std::vector<std::uint8_t>;
using Address = std::array<std::uint8_t, 4>;

namespace {

constexpr std::size_t arp_target_byte = 41;
constexpr std::size_t payload_start = 34;

Frame ipv4(Address from, Address to, std::uint8_t protocol, const Frame& payload) {
    Frame frame{1,    1,    1, 1, 1, 1, 2, 2, 2, 2,  2,        2, 0x08,
                0x00, 0x45, 0, 0, 0, 0, 0, 0, 0, 64, protocol, 0, 0};
    frame[17] = static_cast<std::uint8_t>(20 + payload.size());
    for (const auto& part : {std::span<const std::uint8_t>(from), {to}, {payload}}) {
        std::ranges::copy(part, std::back_inserter(frame));
    }
    return frame;
}

Word send(const Frame& frame) {
    return call(number::send_ethernet, 4, frame.data());
}

/// The gateway's reply names the asker, which tells one reply from another.
void ask_for_gateway(std::uint8_t asker) {
    send({0xff, 0xff, 0xff, 0xff,  0xff, 0xff, 0x52, 0x54, 0,    0x12, 0x34, 0x56, 0x08, 0x06,
          0,    1,    8,    0,     6,    4,    0,    1,    0x52, 0x54, 0,    0x12, 0x34, 0x56,
          10,   0,    2,    asker, 0,    0,    0,    0,    0,    0,    10,   0,    2,    2});
}

Frame receive() {
    std::array<std::uint8_t, 2048> buffer{};
    const Word size = call(number::receive_poll, 0, buffer.data());
    return {buffer.begin(), buffer.begin() + static_cast<std::ptrdiff_t>(size)};
}

void become_driver() {
    REQUIRE(abi::net_register());
    while (!receive().empty()) {
    }
}

unsigned ones_complement_sum(std::span<const std::uint8_t> bytes, unsigned sum = 0) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        sum += i % 2 == 0 ? bytes[i] << 8U : bytes[i];
    }
    return sum % 0xffff;
}

} // namespace

TEST_CASE("a received frame is padded and has its check sequence") {
    become_driver();
    CHECK(abi::net_status()->mac == std::array<std::uint8_t, 6>{0x52, 0x54, 0, 0x12, 0x34, 0x56});
    ask_for_gateway(15);
    Frame reply;
    REQUIRE(eventually([&] { return !(reply = receive()).empty(); }));
    CHECK(reply[arp_target_byte] == 15);
    CHECK(reply.size() >= 64);

    std::uint32_t crc = ~0U;
    for (const std::uint8_t byte : reply) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc >> 1) ^ (0xedb88320 * (crc & 1));
        }
    }
    CHECK(~crc == 0x2144df1c); // What a frame and its own CRC always leave.
}

TEST_CASE("a burst arrives at the level's rate, whole except on level 1") {
    become_driver();
    const std::size_t burst = by_level(8, 200, 200);
    const Word start = abi::ticks();
    for (std::size_t i = 0; i < burst; ++i) {
        ask_for_gateway(static_cast<std::uint8_t>(20 + i));
    }
    Frame askers;
    REQUIRE(eventually([&] {
        for (Frame frame; !(frame = receive()).empty();) {
            askers.push_back(frame[arp_target_byte]);
        }
        return askers.size() >= burst;
    }));
    CHECK(abi::ticks() - start >= by_level<Word>(80, 13, 13));

    Frame expected(burst);
    std::iota(expected.begin(), expected.end(), 20);
    if (abi::level() == 1) {
        CHECK(askers != expected); // The program runs at every third tick, and sees only the newest frame.
        CHECK(askers.back() == expected.back());
    } else {
        CHECK(askers == expected);
    }
}

TEST_CASE("loopback is immediate, and shares one buffer on level 1") {
    become_driver();
    send(ipv4({9, 9, 9, 9}, {9, 9, 9, 9}, 17, {1, 1}));
    send(ipv4({9, 9, 9, 9}, {9, 9, 9, 9}, 17, {2, 2, 2}));
    const Frame first = receive();
    REQUIRE(first.size() == 36);
    CHECK(first[payload_start] == by_level(2, 1, 1));
    CHECK(first[6] == by_level(2, 2, 0));
    CHECK(receive().size() == 37);

    for (int i = 0; i < 70; ++i) {
        send(ipv4({9, 9, 9, 9}, {9, 9, 9, 9}, 17, {}));
    }
    int queued = 0;
    while (!receive().empty()) {
        ++queued;
    }
    CHECK(queued == by_level(10, 64, 64));
}

TEST_CASE("a message arrives without its payload") {
    become_driver();
    const Frame payload(512, 'p');
    CHECK(call(number::send_message, 4, payload.data()) == ok);
    const Frame message = receive();
    CHECK(message.size() == 512);
    CHECK(message != payload);
}

TEST_CASE("ports are exclusive and can be unbound only on level 3") {
    become_driver();
    for (Word port = 1; port <= 16; ++port) {
        CHECK(call(number::net_bind_port, port, 0) == ok);
    }
    CHECK(call(number::net_bind_port, 17, 0) == by_level(ok, ok, busy));
    CHECK(abi::net_status()->ports[0] == by_level(17, 17, 1));
    CHECK(call(number::net_unbind_port, 2, 1) == ok);
    CHECK(abi::net_status()->n_ports == by_level(16, 16, 15));
    if (abi::level() == 3) {
        const auto table = abi::net_ports().value();
        CHECK(table.driver_pid == 4);
        CHECK(table.bindings[1].port == 3);
        CHECK(table.bindings[1].pid == 4);
    }
}

TEST_CASE("new_packet builds an IPv4 reply") {
    const Frame request = ipv4({1, 2, 3, 4}, {5, 6, 7, 8}, 17, {'h', 'i'});
    Frame packet(request.begin() + 14, request.end());
    packet.resize(600, 0xee);
    REQUIRE(call(number::new_packet_ipv4, 1, packet.data()) == ok);
    CHECK(ones_complement_sum(std::span(packet).first(20)) == 0);
    CHECK(Frame(&packet[0], &packet[10]) == Frame{0x45, 0, 0, 22, 0x13, 0x37, 0x40, 0, 64, 17});
    CHECK(Frame(&packet[12], &packet[23]) == Frame{5, 6, 7, 8, 1, 2, 3, 4, 'h', 'i', 0});
    CHECK(packet[511] == 0);
    CHECK(packet[512] == 0xee);
}

TEST_CASE("new_packet builds a TCP segment") {
    Frame packet{1, 2, 3, 4, 5,  6, 7, 8, 9,  10, 11, 12, 0x12, 0xff, 9,  9,
                 9, 9, 9, 9, 10, 0, 0, 1, 10, 0,  0,  2,  1,    0,    '!'};
    packet.resize(512);
    REQUIRE(call(number::new_packet_tcp, 3, packet.data()) == ok);
    CHECK(Frame(&packet[0], &packet[16]) == Frame{2, 1, 4, 3, 8, 7, 6, 5, 12, 11, 10, 9, 0x50, 0x12, 4, 0});
    CHECK(packet[20] == '!');
    const Frame pseudo_header{10, 0, 0, 1, 10, 0, 0, 2, 0, 6, 0, 21};
    CHECK(ones_complement_sum(std::span(packet).first(21), ones_complement_sum(pseudo_header)) == 0);
}

TEST_CASE("level 3 answers a local ping itself") {
    become_driver();
    send(ipv4({127, 0, 0, 2}, {127, 0, 0, 1}, 1, {8, 0, 0, 0, 1, 2, 3, 4, 'x'}));
    const Frame reply = receive();
    REQUIRE(reply.size() == by_level<std::size_t>(0, 0, 43));
    if (abi::level() == 3) {
        CHECK(reply[payload_start] == 0);
        CHECK(reply[payload_start - 1] == 2);
        CHECK(ones_complement_sum(std::span(reply).subspan(payload_start)) == 0);
    }
}

TEST_CASE("the tunnel diverts and injects only what it routes") {
    if (abi::level() < 3) {
        CHECK(call(number::tunnel_query, 0, 0, 0) == no_such_call);
        return;
    }
    become_driver();
    abi::TunnelConfig config{};
    config.local = {10, 9, 0, 1};
    config.port = 51820;
    config.mtu = 1420;
    config.count = 1;
    config.routes[0] = {.network = {10, 9, 0, 1}, .prefix = 24, .reserved = {}};
    CHECK(abi::tunnel_attach(config).error() == abi::Error::busy);
    config.routes[0].network = {10, 9, 0, 0};
    REQUIRE(abi::tunnel_attach(config));

    const Frame tcp_header(20, 0x20);
    const Word sent = abi::net_stats()->tx_frames;
    const Frame outgoing = ipv4(config.local, {10, 9, 0, 7}, 6, tcp_header);
    send(outgoing);
    CHECK(receive() == outgoing);
    CHECK(abi::net_stats()->tx_frames == sent);

    const auto inject = [](const Frame& frame) {
        return call(number::tunnel_inject, 3, frame.data(), frame.size());
    };
    const Frame incoming = ipv4({10, 9, 0, 7}, config.local, 6, tcp_header);
    CHECK(inject(incoming) == ok);
    CHECK(receive() == incoming);
    CHECK(inject(ipv4({10, 8, 0, 7}, config.local, 6, tcp_header)) == busy);
    CHECK(inject(ipv4({10, 9, 0, 7}, config.local, 17, tcp_header)) == busy);
    CHECK(abi::tunnel_detach());
    CHECK(inject(incoming) == busy);
}
