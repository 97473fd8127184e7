#pragma once

#include <r2/net/http/client.hpp>

namespace r2::http::detail {

/// A TCP connection to the URL's host and port, whatever its scheme.
task<Result<std::unique_ptr<net::Stream>>> connect_tcp(const Url& url);

} // namespace r2::http::detail
