#pragma once

// DNS messages (RFC 1035, section 4), as far as a stub resolver of IPv4 addresses needs them.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

#include <r2/net/address.hpp>

#include "dns/name.hpp"

namespace r2::net::dns {

inline constexpr std::uint16_t server_port = 53;
inline constexpr std::size_t max_query_size = 12 + Name::max_size + 4;
inline constexpr std::size_t max_udp_size = 512;

struct Answer {
    static constexpr std::size_t max_addresses = 8;

    std::array<Ipv4Address, max_addresses> storage{};
    std::size_t count = 0;

    /// The shortest of the records that led here, and never more than a day.
    std::chrono::seconds time_to_live = std::chrono::days{1};

    /// In the server's order.
    [[nodiscard]] std::span<const Ipv4Address> addresses() const noexcept { return {storage.data(), count}; }
};

/// What is asked, and how the search got to that name.
struct Question {
    std::uint16_t id = 0;
    Name name;
    unsigned aliases_followed = 0;
};

struct Reply {
    enum class Kind : std::uint8_t {
        unrelated, ///< Not a reply to the question.
        malformed,
        truncated,
        server_failure,
        no_such_name,
        no_address,
        alias, ///< The aliases lead to a name that the reply says nothing about.
        addresses,
    };

    Kind kind = Kind::unrelated;
    Question next; ///< Where the aliases lead.
    Answer answer;
};

/// Writes the query for the question's IPv4 addresses, and returns the part of `buffer` that it fills.
std::span<std::byte> write_query(const Question& question,
                                 std::span<std::byte, max_query_size> buffer) noexcept;

/// Believes only records that the question's name leads to.
[[nodiscard]] Reply read_reply(const Question& question, std::span<const std::byte> message) noexcept;

} // namespace r2::net::dns
