// Wire formats against bytes and values from outside this stack.

#include <catch2/catch.hpp>

#include "host.hpp"
#include "ip/secret.hpp"

using namespace r2::net;
using namespace r2::net::test;

namespace {

Buffer from_hex(std::string_view text) {
    Buffer bytes;
    for (std::size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos; at += 2) {
        bytes.push_back(static_cast<std::byte>(std::stoi(std::string{text.substr(at, 2)}, nullptr, 16)));
    }
    return bytes;
}

std::uint16_t plain_checksum(Bytes data) {
    std::uint32_t total = 0;
    for (std::size_t index = 0; index != data.size(); ++index) {
        total += std::to_integer<std::uint32_t>(data[index]) * (index % 2 == 0 ? 256 : 1);
        total = total % 0x10000 + total / 0x10000;
    }
    return static_cast<std::uint16_t>(~total);
}

} // namespace

TEST_CASE("the checksum matches the example of RFC 1071", "[wire]") {
    CHECK(wire::sum(from_hex("0001 f203 f4f5 f6f7")).checksum() == 0xffff - 0xddf2);
}

TEST_CASE("the fast checksum equals the plain one at every size, alignment and split", "[wire]") {
    for (std::size_t size = 0; size != 300; ++size) {
        const Bytes data = stream_bytes(size, size);
        Buffer copy(size);
        REQUIRE(wire::copy_and_sum(copy.data(), data).checksum() == plain_checksum(data));
        REQUIRE(same_bytes(copy, data));
        const std::size_t split = size / 3;
        const wire::Sum parts =
            wire::sum(data.first(split)) + wire::sum(data.subspan(split)).at_offset(split);
        REQUIRE(parts.checksum() == plain_checksum(data));
    }
}

TEST_CASE("the checksum is exact for 64 KiB where its rough sum is furthest off", "[wire]") {
    // In each 16 bytes of a block, the upper and lower words. Averages round up most on these upper words.
    const auto [upper, lower] =
        GENERATE(table<std::array<int, 8>, int>({{{0, 1, 1, 2, 1, 2, 2, 3}, 0},
                                                 {{0, 0, 0, 0, 0, 0, 0, 0}, 0xffff},
                                                 {{-1, -1, -1, -1, -1, -1, -1, -1}, 0xffff}}));
    Buffer data(65'536);
    for (std::size_t at = 0; at != data.size(); at += 4) {
        const auto word =
            static_cast<std::uint32_t>(upper.at(at / 16 % 8)) << 16U | static_cast<std::uint32_t>(lower);
        std::memcpy(&data[at], &word, sizeof word);
    }
    CHECK(wire::sum(data).checksum() == plain_checksum(data));
}

TEST_CASE("an IPv4 header is read and written as the standard lays it out", "[wire]") {
    Buffer bytes = from_hex("4500 0073 0000 4000 4011 b861 c0a8 0001 c0a8 00c7");
    const Buffer header = bytes;
    bytes.resize(0x73);
    const wire::Ipv4Packet packet = wire::Ipv4Packet::parse(bytes).value();
    CHECK(packet.header.source == Ipv4Address{192, 168, 0, 1});
    CHECK(packet.header.destination == Ipv4Address{192, 168, 0, 199});
    CHECK(packet.header.protocol == wire::Protocol::udp);
    CHECK(packet.payload.size() == 95);
    Buffer written(20);
    packet.header.emit(written.data(), 95);
    CHECK(written == header);
}

TEST_CASE("IPv4 options are skipped", "[wire]") {
    Buffer bytes = from_hex("4600 001a 0000 4000 4011 0000 0a00 0002 0a00 0001 0101 0100 beef");
    wire::store16(&bytes[10], plain_checksum(std::span{bytes}.first(24)));
    CHECK(same_bytes(wire::Ipv4Packet::parse(bytes).value().payload, from_hex("beef")));
}

TEST_CASE("TCP options are read in any order, up to the first malformed one", "[wire]") {
    const auto parse = [](std::string_view hex) { return wire::TcpHeaderOptions::parse(from_hex(hex)); };
    const auto with_timestamps = parse("020405b4 0402 080a0000000100000000 01 030307");
    CHECK(with_timestamps.mss == 1460);
    CHECK(with_timestamps.sack_permitted);
    CHECK(with_timestamps.window_scale == 7);
    CHECK(parse("0303ff").window_scale == 14);
    CHECK(parse("0101 050a 00000001 00000002").sacks()[0] == wire::SeqRange{{1}, {2}});
    for (const char* bad : {"0900 020405b4", "0901 020405b4", "00 020405b4", "020405", "020305"}) {
        CHECK(parse(bad).mss == 0);
    }
}

TEST_CASE("addresses are parsed strictly and printed", "[wire]") {
    CHECK(Ipv4Address::parse("10.0.2.255").value() == Ipv4Address{10, 0, 2, 255});
    for (const char* bad : {"", "1.2.3", "1.2.3.", "1.2.3.4.", "1.2.3.256", "1..3.4", "01.2.3.4", "1.2.3.4x",
                            "-1.2.3.4", "+1.2.3.4", "1,2,3,4"}) {
        CHECK(Ipv4Address::parse(bad).error() == Error::invalid_address);
    }
    CHECK(to_string(Endpoint{{10, 0, 2, 15}, 8080}) == "10.0.2.15:8080");
    CHECK(to_string(MacAddress{{0x52, 0x54, 0, 0x0a, 0xbc, 0xff}}) == "52:54:00:0a:bc:ff");
}

TEST_CASE("every error has a message, and equals its standard condition", "[wire]") {
    for (int value = 1; value <= static_cast<int>(Error::already_open); ++value) {
        CHECK(make_error_code(static_cast<Error>(value)).message() != "unknown error");
    }
    CHECK(make_error_code(Error::timed_out) == std::errc::timed_out);
}

TEST_CASE("the keyed hash matches SipHash's reference vectors", "[wire]") {
    const detail::Secret secret{{0x0706050403020100, 0x0f0e0d0c0b0a0908}};
    CHECK(secret.hash({}) == 0x726fdb47dd0e0e31);
    CHECK(secret.hash(std::array<std::uint64_t, 1>{0x0706050403020100}) == 0x93f5f5799a932462);
}
