#pragma once

// Lets `r2::print` and {fmt} show addresses.

#include <string_view>

#include <fmt/core.h>

#include <r2/net/address.hpp>

namespace r2::net::detail {

/// Takes a string's width and alignment.
struct AddressFormatter : fmt::formatter<fmt::string_view> {
    fmt::appender format(const auto& address, fmt::format_context& context) const {
        return write(to_string(address), context);
    }

private:
    fmt::appender write(std::string_view text, fmt::format_context& context) const;
};

} // namespace r2::net::detail

template <>
struct fmt::formatter<r2::net::Ipv4Address> : r2::net::detail::AddressFormatter {};
template <>
struct fmt::formatter<r2::net::Endpoint> : r2::net::detail::AddressFormatter {};
template <>
struct fmt::formatter<r2::net::MacAddress> : r2::net::detail::AddressFormatter {};
