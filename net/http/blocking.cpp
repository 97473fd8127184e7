#include <r2/net/http/client.hpp>

#include <r2/task/scheduler.hpp>

namespace r2::http {

Result<Response> send(Request request, ClientOptions options) {
    Client client(options);
    return run(client.send(std::move(request)));
}

Result<Response> get(std::string url, Headers headers) {
    Request request("GET", std::move(url));
    request.headers = std::move(headers);
    return send(std::move(request));
}

Result<Response> post(std::string url, std::string_view content_type, Body body) {
    Request request("POST", std::move(url), std::move(body));
    request.headers.add("Content-Type", content_type);
    return send(std::move(request));
}

} // namespace r2::http
