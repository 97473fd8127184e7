#pragma once

// The operations behind `Stack`'s methods. Each holds its engine, so the handle may go before the task ends.

#include <string>

#include "socket/engine.hpp"

namespace r2::net::detail {

task<Result<TcpStream>> connect(SharedEngine engine, Endpoint remote, TcpOptions options,
                                Clock::time_point deadline = r2::never);

/// At least one address, for a name or a dotted address.
task<Result<dns::Answer>> resolve(SharedEngine engine, std::string host);

} // namespace r2::net::detail
