#include "connect.hpp"

#include <r2/net/tcp_stream.hpp>

// Null unless something else makes the linker take the TLS library, so that other programs do not pay for it.
extern "C" [[gnu::weak]] const r2::http::detail::Handshake r2_tls_connect;

namespace r2::http {

task<Result<std::unique_ptr<net::Stream>>> detail::connect_tcp(const Url& url) {
    Result<net::TcpStream> stream = co_await net::TcpStream::connect(url.host(), url.port());
    if (!stream) {
        co_return fail(stream.error());
    }
    co_return std::make_unique<net::TcpStream>(std::move(*stream));
}

task<Result<std::unique_ptr<net::Stream>>> connect(const Url& url) {
    if (url.is_secure() && &r2_tls_connect == nullptr) {
        co_return fail(Error::tls_not_linked);
    }
    auto stream = co_await detail::connect_tcp(url);
    if (!stream || !url.is_secure()) {
        co_return stream;
    }
    co_return co_await r2_tls_connect(std::move(*stream), url.host());
}

} // namespace r2::http
