#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include <r2/net/error.hpp>

namespace r2::net {

class Ipv4Address {
public:
    /// 0.0.0.0, which stands for "none".
    constexpr Ipv4Address() noexcept = default;

    /// From a number whose highest byte is the first octet.
    constexpr explicit Ipv4Address(std::uint32_t value) noexcept : value_(value) {}

    constexpr Ipv4Address(std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d) noexcept
        : value_(std::uint32_t{a} << 24U | std::uint32_t{b} << 16U | std::uint32_t{c} << 8U | d) {}

    /// Reads four decimal numbers with dots. A leading zero is refused, since other parsers read it as octal.
    [[nodiscard]] static Result<Ipv4Address> parse(std::string_view text) noexcept;

    [[nodiscard]] static constexpr Ipv4Address loopback() noexcept { return {127, 0, 0, 1}; }
    [[nodiscard]] static constexpr Ipv4Address broadcast() noexcept { return {255, 255, 255, 255}; }

    [[nodiscard]] constexpr std::uint32_t value() const noexcept { return value_; }

    [[nodiscard]] constexpr std::array<std::uint8_t, 4> octets() const noexcept {
        return {static_cast<std::uint8_t>(value_ >> 24U), static_cast<std::uint8_t>(value_ >> 16U),
                static_cast<std::uint8_t>(value_ >> 8U), static_cast<std::uint8_t>(value_)};
    }

    [[nodiscard]] constexpr bool is_unspecified() const noexcept { return value_ == 0; }
    [[nodiscard]] constexpr bool is_loopback() const noexcept { return value_ >> 24U == 127; }
    [[nodiscard]] constexpr bool is_multicast() const noexcept { return value_ >> 28U == 0xe; }

    constexpr auto operator<=>(const Ipv4Address&) const noexcept = default;

private:
    std::uint32_t value_ = 0;
};

struct Endpoint {
    Ipv4Address address;
    std::uint16_t port = 0;

    constexpr auto operator<=>(const Endpoint&) const noexcept = default;
};

struct MacAddress {
    std::array<std::uint8_t, 6> octets{};

    [[nodiscard]] static constexpr MacAddress broadcast() noexcept {
        return {{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}};
    }

    [[nodiscard]] constexpr bool is_unspecified() const noexcept { return *this == MacAddress{}; }

    /// True for the broadcast address too.
    [[nodiscard]] constexpr bool is_multicast() const noexcept { return (octets[0] & 1U) != 0; }

    constexpr bool operator==(const MacAddress&) const noexcept = default;
};

/// "10.0.2.15"
[[nodiscard]] std::string to_string(Ipv4Address address);
/// "10.0.2.15:80"
[[nodiscard]] std::string to_string(Endpoint endpoint);
/// "52:54:00:12:34:56"
[[nodiscard]] std::string to_string(MacAddress address);

} // namespace r2::net
