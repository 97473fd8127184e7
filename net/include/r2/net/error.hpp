#pragma once

#include <system_error>
#include <type_traits>

#include <r2/result.hpp>

namespace r2::net {

/// Why a network operation failed. Converts to `std::error_code`, where it equals the nearest `std::errc`.
enum class Error : unsigned char {
    would_block = 1,
    out_of_memory,
    invalid_address,
    message_too_long,
    address_in_use,
    no_free_port,
    too_many_connections,

    network_down,
    no_route,
    host_unreachable,
    time_to_live_exceeded,

    connection_refused,
    connection_reset,
    connection_aborted,
    timed_out,
    closed_for_writing,
    unexpected_end,

    no_network_card,
    not_the_driver,
    no_address,

    no_name_server,
    invalid_name,
    name_not_found,
    no_address_for_name,
    name_server_failure,
    malformed_reply,
    name_server_silent,

    already_open,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

} // namespace r2::net

template <>
struct std::is_error_code_enum<r2::net::Error> : std::true_type {};
