#include "connect.hpp"

#include <r2/net/tcp_stream.hpp>

// Null unless something else makes the linker take the TLS library, so that other programs do not pay for it.
extern "C" [[gnu::weak]] const r2::http::detail::Connect r2_tls_connect;

namespace r2::http {
namespace {

task<Result<std::unique_ptr<net::Stream>>> refuse_tls() {
    co_return fail(Error::tls_not_linked);
}

} // namespace

task<Result<std::unique_ptr<net::Stream>>> detail::connect_tcp(const Url& url) {
    Result<net::TcpStream> stream = co_await net::TcpStream::connect(url.host(), url.port());
    if (!stream) {
        co_return fail(stream.error());
    }
    co_return std::make_unique<net::TcpStream>(std::move(*stream));
}

task<Result<std::unique_ptr<net::Stream>>> connect(const Url& url) {
    if (!url.is_secure()) {
        return detail::connect_tcp(url);
    }
    return &r2_tls_connect != nullptr ? r2_tls_connect(url) : refuse_tls();
}

} // namespace r2::http
