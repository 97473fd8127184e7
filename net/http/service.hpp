#pragma once

#include <r2/net/http/server.hpp>
#include <r2/task/sync.hpp>

namespace r2::http::detail {

/// What all of a server's connections share.
struct Service {
    Service(Handler handler, ServerOptions options)
        : handler(std::move(handler)), options(options), places(options.max_connections) {}

    Handler handler;
    ServerOptions options;
    Semaphore places;
};

/// Serves one client, and holds its place meanwhile.
task<> serve_client(const Service& service, std::unique_ptr<net::Stream> stream, Semaphore::Permit place);

} // namespace r2::http::detail
