#include <r2/net/tcp_stream.hpp>
#include <r2/task/task_group.hpp>

#include "service.hpp"

namespace r2::http {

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
        Semaphore::Permit place = co_await service.places.acquire();
        clients.spawn(detail::serve_client(service, std::make_unique<net::TcpStream>(std::move(*stream)),
                                           std::move(place)));
    }
}

} // namespace r2::http
