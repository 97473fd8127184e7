#include "wire/checksum.hpp"

#include <cstring>

#include <emmintrin.h>

namespace r2::net::wire {
namespace {

/// One SSE2 register.
using Lanes [[gnu::vector_size(16)]] = std::uint32_t;

/// Halves the sum of each pair of 16-bit words, rounding up.
Lanes average(Lanes a, Lanes b) noexcept {
    return std::bit_cast<Lanes>(_mm_avg_epu16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
}

std::uint32_t add_across(Lanes lanes) noexcept {
    lanes += __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
    lanes += __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2);
    return lanes[0];
}

// SSE2 has no carries. So the 32-bit words are summed twice: exactly but wrapping, and roughly, from averages
// of their upper halves. For 64 KiB the rough sum is off by less than 2^31, so it tells how often the exact
// one wrapped. That takes two instructions for 16 bytes.
template <bool Copy>
Sum sum_words(std::byte* to, Bytes data) noexcept {
    const std::byte* from = data.data();
    const auto take = [&]<typename Word> [[gnu::always_inline]] (Word word) {
        std::memcpy(&word, from, sizeof word);
        from += sizeof word;
        if constexpr (Copy) {
            std::memcpy(to, &word, sizeof word);
            to += sizeof word;
        }
        return word;
    };
    Lanes wrapping{};
    const auto take_lanes = [&] [[gnu::always_inline]] () {
        const Lanes lanes = take(Lanes{});
        wrapping += lanes;
        return lanes;
    };
    const auto average_of_two = [] [[gnu::always_inline]] (const auto& next) {
        const Lanes first = next();
        return average(first, next());
    };
    const auto take_two = [&] [[gnu::always_inline]] () { return average_of_two(take_lanes); };
    const auto take_four = [&] [[gnu::always_inline]] () { return average_of_two(take_two); };

    Lanes upper{};
    for (std::size_t blocks = data.size() / 128; blocks != 0; --blocks) {
        upper += average_of_two(take_four) >> 16U;
    }
    upper *= 8;
    if ((data.size() & 64U) != 0) {
        upper += (take_four() >> 16U) * 4;
    }
    if ((data.size() & 32U) != 0) {
        upper += (take_two() >> 16U) * 2;
    }
    if ((data.size() & 16U) != 0) {
        upper += take_lanes() >> 16U;
    }
    const std::uint64_t rough = std::uint64_t{add_across(upper)} << 16U;
    const auto error = static_cast<std::int32_t>(add_across(wrapping) - static_cast<std::uint32_t>(rough));
    std::uint64_t total = rough + static_cast<std::uint64_t>(std::int64_t{error});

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
    return Sum::of_little_endian(total);
}

} // namespace

Sum sum(Bytes data) noexcept {
    return sum_words<false>(nullptr, data);
}

Sum copy_and_sum(std::byte* to, Bytes data) noexcept {
    return sum_words<true>(to, data);
}

} // namespace r2::net::wire
