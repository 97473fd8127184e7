#include <string>
#include <utility>
#include <vector>

#include <catch2/catch.hpp>

#include "dns_replies.hpp"
#include "link/pacer.hpp"
#include "link/slip_decoder.hpp"

using namespace std::literals;
using r2::net::detail::Pacer;
using Packets = std::vector<std::string>;

namespace {

Packets decode(const std::string& line) {
    r2::net::detail::SlipDecoder decoder;
    Packets packets;
    for (const std::byte byte : r2::test::bytes_of(line)) {
        if (const auto packet = decoder.take(byte); !packet.empty()) {
            packets.push_back(r2::test::text_of(packet));
        }
    }
    return packets;
}

std::string wire;

void put_on_wire(Pacer::Frame frame) {
    wire += r2::test::text_of(frame);
}

std::string take_from_wire() {
    return std::exchange(wire, {});
}

/// Each letter is a frame, and its two cases are one conversation.
void transmit(Pacer& pacer, std::string_view letters) {
    for (const char letter : letters) {
        pacer.transmit(letter | ('a' - 'A'), r2::test::bytes_of({&letter, 1}));
    }
}

} // namespace

TEST_CASE("packets end at each END byte, and empty ones are skipped") {
    CHECK(decode("\xc0\xc0one\xc0two\xc0\xc0unfinished") == Packets{"one", "two"});
}

TEST_CASE("only escaped bytes are translated") {
    CHECK(decode("\xdb\xdc\xdc\xdb\xdd\xdd\0\xc0"s) == Packets{"\xc0\xdc\xdb\xdd\0"s});
}

TEST_CASE("a damaged packet is dropped whole, and the next one is not") {
    const auto damaged = GENERATE("x\xdbyz"s, "x\xdb\xdb\xdc"s, "x\xdb"s, std::string(1501, 'x'));
    const std::string longest(1500, 'y');
    CHECK(decode(damaged + '\xc0' + longest + '\xc0') == Packets{longest});
}

TEST_CASE("conversations take turns in order of arrival, each keeping its own order") {
    {
        Pacer pacer(put_on_wire);
        transmit(pacer, "abcBAd");
        pacer.advance(0ms);
        CHECK(take_from_wire() == "aA");
        pacer.advance(30ms);
        transmit(pacer, "ab");
        CHECK(take_from_wire() == "bBb");
    }
    CHECK(take_from_wire() == "cda");
}

TEST_CASE("a conversation that is alone never waits") {
    Pacer pacer(put_on_wire);
    transmit(pacer, "a");
    pacer.advance(30ms);
    transmit(pacer, "bB");
    CHECK(take_from_wire() == "abB");
}

TEST_CASE("frames past the pacer's limit leave early, and none is lost") {
    Pacer pacer(put_on_wire);
    transmit(pacer, "a");
    pacer.transmit('b', r2::test::bytes_of(std::string(Pacer::max_held_bytes, 'b')));
    CHECK(take_from_wire() == "a");
    transmit(pacer, "c");
    CHECK(take_from_wire().size() == Pacer::max_held_bytes);
    pacer.advance(30ms);
    CHECK(take_from_wire() == "c");
}
