#pragma once

// Lets `r2::print` and {fmt} show addresses.

#include <concepts>

#include <fmt/core.h>

#include <r2/net/address.hpp>

template <typename Address>
    requires std::same_as<Address, r2::net::Ipv4Address> || std::same_as<Address, r2::net::Endpoint> ||
             std::same_as<Address, r2::net::MacAddress>
struct fmt::formatter<Address> : formatter<string_view> {
    auto format(const Address& address, auto& context) const {
        return formatter<string_view>::format(r2::net::to_string(address), context);
    }
};
