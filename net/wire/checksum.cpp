#include "wire/checksum.hpp"

#include <cstring>

namespace r2::net::wire {
namespace {

/// One SSE2 register.
using Lanes [[gnu::vector_size(16)]] = std::uint32_t;

constexpr std::size_t lanes_per_block = 8;

/// Reads `data` as little-endian words, since a one's complement sum only swaps its bytes with them.
template <bool Copy>
Sum sum_words(std::byte* to, Bytes data) noexcept {
    const std::byte* from = data.data();
    std::size_t done = 0;
    const auto take = [&]<typename Word> [[gnu::always_inline]] (Word word) {
        std::memcpy(&word, from + done, sizeof word);
        if constexpr (Copy) {
            std::memcpy(to + done, &word, sizeof word);
        }
        done += sizeof word;
        return word;
    };

    // A lane holds two words. Summing the upper ones apart recovers the carries that the plain sum loses.
    Lanes both{};
    Lanes upper{};
    const auto add_lanes = [&] [[gnu::always_inline]] () {
        const Lanes lanes = take(Lanes{});
        both += lanes;
        upper += lanes >> 16U;
    };
    for (std::size_t blocks = data.size() / (lanes_per_block * sizeof(Lanes)); blocks != 0; --blocks) {
#pragma GCC unroll lanes_per_block
        for (std::size_t i = 0; i != lanes_per_block; ++i) {
            add_lanes();
        }
    }
    while (data.size() - done >= sizeof(Lanes)) {
        add_lanes();
    }

    const Lanes words = both - (upper << 16U) + upper;
    std::uint64_t total = words[0] + words[1] + words[2] + words[3];
    if ((data.size() & 8U) != 0) {
        total += take(std::uint32_t{});
        total += take(std::uint32_t{});
    }
    if ((data.size() & 4U) != 0) {
        total += take(std::uint32_t{});
    }
    if ((data.size() & 2U) != 0) {
        total += take(std::uint16_t{});
    }
    if ((data.size() & 1U) != 0) {
        total += take(std::uint8_t{});
    }
    // Times 256 is a byte swap, modulo 65535.
    return Sum{total << 8U};
}

} // namespace

Sum sum(Bytes data) noexcept {
    return sum_words<false>(nullptr, data);
}

Sum copy_and_sum(std::byte* to, Bytes data) noexcept {
    return sum_words<true>(to, data);
}

} // namespace r2::net::wire
