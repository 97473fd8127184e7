#include <r2/net/tcp_stream.hpp>
#include <r2/task/task_group.hpp>
#include <r2/task/time.hpp>

#include "service.hpp"

namespace r2::http {
namespace {

/// A client that has been silent this long gives way to one that waits.
constexpr auto patience = std::chrono::seconds(2);

task<Semaphore::Permit> find_place(detail::Service& service) {
    Result<Semaphore::Permit> place = service.places.try_acquire();
    while (!place || !*place) {
        if (!service.silent.empty() && now() - service.silent.front().since >= patience) {
            service.silent.front().stream->abort();
        }
        place = co_await with_timeout(std::chrono::milliseconds(250), service.places.acquire());
    }
    co_return std::move(*place);
}

} // namespace

task<Result<>> serve(net::TcpListener& listener, Handler handler, ServerOptions options) {
    if (options.max_connections == 0) {
        co_return fail(std::errc::invalid_argument);
    }
    detail::Service service(std::move(handler), options);
    TaskGroup clients;
    while (true) {
        Result<net::TcpStream> stream = co_await listener.accept();
        if (!stream) {
            co_return fail(stream.error());
        }
        Semaphore::Permit place = co_await find_place(service);
        clients.spawn(detail::serve_client(service, std::make_unique<net::TcpStream>(std::move(*stream)),
                                           std::move(place)));
    }
}

} // namespace r2::http
