#include "ip/secret.hpp"

#include <bit>

namespace r2::net::detail {
namespace {

struct SipState {
    std::uint64_t v0, v1, v2, v3;

    void mix(int rounds) noexcept {
        for (; rounds != 0; --rounds) {
            v0 += v1;
            v2 += v3;
            v1 = std::rotl(v1, 13) ^ v0;
            v3 = std::rotl(v3, 16) ^ v2;
            v0 = std::rotl(v0, 32) + v3;
            v2 += v1;
            v1 = std::rotl(v1, 17) ^ v2;
            v3 = std::rotl(v3, 21) ^ v0;
            v2 = std::rotl(v2, 32);
        }
    }

    void absorb(std::uint64_t word) noexcept {
        v3 ^= word;
        mix(2);
        v0 ^= word;
    }
};

} // namespace

std::uint64_t Secret::hash(std::span<const std::uint64_t> words) const noexcept {
    SipState state{key_[0] ^ 0x736f6d6570736575U, key_[1] ^ 0x646f72616e646f6dU,
                   key_[0] ^ 0x6c7967656e657261U, key_[1] ^ 0x7465646279746573U};
    for (const std::uint64_t word : words) {
        state.absorb(word);
    }
    state.absorb(words.size_bytes() << 56U);
    state.v2 ^= 0xffU;
    state.mix(4);
    return state.v0 ^ state.v1 ^ state.v2 ^ state.v3;
}

} // namespace r2::net::detail
