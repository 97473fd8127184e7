// Takes the input as noise on the line, and then encoded as a packet, which must come through.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "link/slip_decoder.hpp"

using r2::net::detail::SlipDecoder;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span input(data, size);
    SlipDecoder decoder;
    const auto put = [&](std::uint8_t byte) { return decoder.take(std::byte{byte}); };

    std::ranges::for_each(input, put);
    put(0xc0);
    for (const std::uint8_t byte : input) {
        if (byte == 0xc0 || byte == 0xdb) {
            put(0xdb);
            put(byte == 0xc0 ? 0xdc : 0xdd);
        } else {
            put(byte);
        }
    }
    const auto expected = std::as_bytes(input).first(size <= SlipDecoder::max_packet_size ? size : 0);
    if (!std::ranges::equal(put(0xc0), expected)) {
        std::abort();
    }
    return 0;
}
