// Takes the input as one message, and as a series of replies to a client.

#include <cstdlib>
#include <vector>

#include <fuzzer/FuzzedDataProvider.h>

#include "dhcp/client.hpp"

using namespace r2::net;

namespace {

/// Starts from the request's header, which chance would rarely match.
std::vector<std::byte> make_reply(const dhcp::RequestBytes& request, FuzzedDataProvider& input) {
    std::vector reply(request.begin(), request.begin() + 240);
    reply[0] = std::byte{2};
    input.ConsumeData(&reply[16], 4);
    input.ConsumeData(&reply[44], input.ConsumeBool() ? 192 : 0);
    const auto options = input.ConsumeBytes<std::byte>(input.ConsumeIntegral<std::uint8_t>());
    reply.insert(reply.end(), options.begin(), options.end());
    reply.shrink_to_fit();
    return reply;
}

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    require(!dhcp::read_reply(std::as_bytes(std::span(data, size))) || size >= 240);

    FuzzedDataProvider input(data, size);
    dhcp::Client client({{2, 0, 0, 0, 0, 1}}, 1);
    for (Time now{}; input.remaining_bytes() > 0; now = std::max(now, client.deadline())) {
        const auto request = client.poll(now);
        require(request && client.deadline() > now);
        client.receive(make_reply(request->payload, input), now);

        const Settings& settings = client.settings();
        require(settings == Settings{} ||
                (is_host_address(settings.address) && is_netmask(settings.netmask)));
    }
    return 0;
}
