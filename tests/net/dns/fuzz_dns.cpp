// Takes the input as a host name, and as a series of replies to one lookup.

#include <cstdlib>
#include <string>
#include <vector>

#include <fuzzer/FuzzedDataProvider.h>

#include "dns/lookup.hpp"

using namespace r2::net;

namespace {

void check_name(std::string_view text) {
    if (const auto name = dns::Name::parse(text)) {
        std::size_t end = 0;
        if (dns::Name::read(name->wire(), end) != *name || end != name->wire().size()) {
            std::abort();
        }
    }
}

/// Puts the query's id and question around the fuzzed parts, which chance would rarely do.
std::vector<std::byte> make_reply(std::span<const std::byte> query, FuzzedDataProvider& input) {
    std::vector<std::byte> reply;
    if (input.ConsumeBool()) {
        reply.assign(query.begin(), query.end());
        reply[2] = input.ConsumeBool() ? std::byte{0x83} : std::byte{0x81};
        reply[3] = std::byte{input.ConsumeIntegralInRange<std::uint8_t>(0, 3)};
        reply[7] = std::byte{input.ConsumeIntegralInRange<std::uint8_t>(0, 15)};
    }
    const auto rest = input.ConsumeBytes<std::byte>(input.ConsumeIntegral<std::uint16_t>());
    reply.insert(reply.end(), rest.begin(), rest.end());
    reply.shrink_to_fit();
    return reply;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    check_name(std::string(data, data + size));

    FuzzedDataProvider input(data, size);
    const NameServers servers{{{10, 0, 0, 53}, {10, 0, 0, 54}}};
    dns::Lookup lookup(*dns::Name::parse("a.b"), servers, dns::Transport::udp, 0);
    for (int queries = 0; const auto query = lookup.poll(lookup.deadline()); ++queries) {
        lookup.receive({query->server, dns::server_port}, make_reply(query->message, input));
        if (queries > 200) {
            std::abort();
        }
    }
    const auto& outcome = lookup.outcome();
    if (!outcome || (outcome->has_value() && (*outcome)->addresses().empty())) {
        std::abort();
    }
    return 0;
}
