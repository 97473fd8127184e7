#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <r2/net/error.hpp>

namespace r2::net::detail {

/// The key behind every number that an outsider must not predict.
class Secret {
public:
    explicit Secret(const std::array<std::uint64_t, 2>& key) noexcept : key_(key) {}

    /// SipHash-2-4 of the words' little-endian bytes.
    [[nodiscard]] std::uint64_t hash(std::span<const std::uint64_t> words) const noexcept;

    [[nodiscard]] std::uint64_t random() noexcept { return hash(std::array{++draws_}); }

    /// `wanted` if it is free; for 0, a random dynamic port that is (RFC 6056, section 3.3.1).
    template <typename Predicate>
    [[nodiscard]] Result<std::uint16_t> choose_port(std::uint16_t wanted, Predicate is_free) noexcept {
        const unsigned first = wanted != 0 ? wanted : 49152;
        const unsigned count = wanted != 0 ? 1 : 16384;
        const auto start = static_cast<unsigned>(random());
        for (unsigned tried = 0; tried != count; ++tried) {
            const auto port = static_cast<std::uint16_t>(first + (start + tried) % count);
            if (is_free(port)) {
                return port;
            }
        }
        return fail(wanted != 0 ? Error::address_in_use : Error::no_free_port);
    }

private:
    std::array<std::uint64_t, 2> key_;
    std::uint64_t draws_ = 0;
};

} // namespace r2::net::detail
