#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "dns_replies.hpp"
#include "link/slip_decoder.hpp"

using namespace std::string_literals;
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
