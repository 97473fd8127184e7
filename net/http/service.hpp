#pragma once

#include <list>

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

    struct SilentClient {
        net::Stream* stream;
        Clock::time_point since;
    };

    /// The clients whose next request has not arrived, the longest wait first.
    std::list<SilentClient> silent;
};

/// Serves one client, and holds its place meanwhile.
task<> serve_client(Service& service, std::unique_ptr<net::Stream> stream, Semaphore::Permit place);

} // namespace r2::http::detail
