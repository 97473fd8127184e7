#include <r2/net/error.hpp>

namespace r2::net {
namespace {

ErrorDescription describe(Error error) {
    using std::errc;
    switch (error) {
    case Error::would_block: return {"the operation would have to wait", errc::operation_would_block};
    case Error::out_of_memory: return {"not enough memory", errc::not_enough_memory};
    case Error::invalid_address: return {"invalid address", errc::invalid_argument};
    case Error::message_too_long: return {"datagram too long", errc::message_size};
    case Error::address_in_use: return {"port already in use", errc::address_in_use};
    case Error::no_free_port: return {"no free local port", errc::address_not_available};
    case Error::too_many_connections: return {"too many connections", errc::too_many_files_open};
    case Error::network_down: return {"the network was closed or lost its address", errc::network_down};
    case Error::no_route: return {"no route to that address", errc::network_unreachable};
    case Error::host_unreachable: return {"host unreachable", errc::host_unreachable};
    case Error::time_to_live_exceeded: return {"time to live exceeded", errc::host_unreachable};
    case Error::connection_refused: return {"connection refused", errc::connection_refused};
    case Error::connection_reset: return {"connection reset by the peer", errc::connection_reset};
    case Error::connection_aborted: return {"connection aborted", errc::connection_aborted};
    case Error::timed_out: return {"the peer did not answer in time", errc::timed_out};
    case Error::closed_for_writing: return {"the connection is closed for writing", errc::broken_pipe};
    case Error::unexpected_end: return {"the peer ended the stream too early"};
    case Error::no_network_card: return {"no network card", errc::no_such_device};
    case Error::not_the_driver:
        return {"another program is the network driver, so only TCP works", errc::operation_not_permitted};
    case Error::no_address: return {"no IP address was given, stored or offered by DHCP", errc::network_down};
    case Error::no_name_server: return {"no name server is known"};
    case Error::invalid_name: return {"invalid host name", errc::invalid_argument};
    case Error::name_not_found: return {"no such host"};
    case Error::no_address_for_name: return {"the host has no IPv4 address"};
    case Error::name_server_failure: return {"the name server failed or refused"};
    case Error::malformed_reply: return {"malformed reply", errc::bad_message};
    case Error::name_server_silent: return {"no name server answered", errc::timed_out};
    case Error::already_open:
        return {"the program has this link open already", errc::device_or_resource_busy};
    }
    return {};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.net", describe};
    return category.code(error);
}

} // namespace r2::net
