#pragma once

#include <array>

#include <r2/net/address.hpp>

namespace r2::net {

/// In order of preference. Unused entries are 0.0.0.0.
using NameServers = std::array<Ipv4Address, 3>;

/// A machine's place in the network. Whatever is unknown is 0.0.0.0.
struct Settings {
    Ipv4Address address{};
    Ipv4Address netmask{};
    Ipv4Address gateway{};
    NameServers name_servers{};

    constexpr bool operator==(const Settings&) const noexcept = default;
};

/// What stands in for a netmask that nobody states.
inline constexpr Ipv4Address default_netmask{255, 255, 255, 0};

/// Ones, then zeros, and at least one of the former.
[[nodiscard]] constexpr bool is_netmask(Ipv4Address mask) noexcept {
    const auto host_bits = ~mask.value();
    return !mask.is_unspecified() && (host_bits & (host_bits + 1)) == 0;
}

/// Whether a network interface can have this address.
[[nodiscard]] constexpr bool is_host_address(Ipv4Address address) noexcept {
    return !address.is_unspecified() && !address.is_loopback() && !address.is_multicast() &&
           address != Ipv4Address::broadcast();
}

} // namespace r2::net
