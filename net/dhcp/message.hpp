#pragma once

// DHCP messages (RFC 2131, section 2) and the options that a client needs (RFC 2132).

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <r2/net/settings.hpp>

namespace r2::net::dhcp {

inline constexpr std::uint16_t server_port = 67;
inline constexpr std::uint16_t client_port = 68;

enum class Type : std::uint8_t {
    none = 0,
    discover = 1,
    offer = 2,
    request = 3,
    ack = 5,
    nak = 6,
    release = 7
};

/// From the client. An unspecified address is left out.
struct Request {
    Type type = Type::none;
    std::uint32_t transaction = 0;
    std::uint16_t seconds = 0;
    MacAddress client{};
    Ipv4Address current_address{};
    Ipv4Address wanted_address{};
    Ipv4Address server{};
};

/// From a server. What it left out is zero.
struct Reply {
    Type type = Type::none;
    std::uint32_t transaction = 0;
    MacAddress client{};
    Ipv4Address server{};
    Settings settings{};
    std::chrono::seconds lease_time{};
    std::chrono::seconds renewal_time{};
    std::chrono::seconds rebinding_time{};
};

/// Relays may drop anything shorter (RFC 1542, section 2.1).
using RequestBytes = std::array<std::byte, 300>;

[[nodiscard]] RequestBytes write_request(const Request& request) noexcept;

/// Nothing if the message is malformed, or not from a server.
[[nodiscard]] std::optional<Reply> read_reply(std::span<const std::byte> message) noexcept;

} // namespace r2::net::dhcp
