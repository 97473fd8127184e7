#include <r2/net/tls.hpp>

#include "../http/connect.hpp"

namespace r2::tls {
namespace {

task<Result<std::unique_ptr<net::Stream>>> connect(const http::Url& url, Roots roots) {
    auto stream = co_await http::detail::connect_tcp(url);
    if (!stream || !url.is_secure()) {
        co_return stream;
    }
    co_return co_await handshake(std::move(*stream), url.host(), std::move(roots));
}

} // namespace

http::Connector connector(Roots roots) {
    return [roots = std::move(roots)](const http::Url& url) { return connect(url, roots); };
}

} // namespace r2::tls

extern "C" const r2::http::detail::Connect r2_tls_connect = [](const r2::http::Url& url) {
    return r2::tls::connect(url, r2::tls::Roots::system());
};
