#include <r2/net/http/server.hpp>

#include <algorithm>
#include <utility>

#include <r2/net/http/url.hpp>

#include "connection.hpp"
#include "text.hpp"

namespace r2::http {
namespace {

std::optional<std::string> decode_form_text(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace(spaced, '+', ' ');
    Result<std::string> decoded = percent_decode(spaced);
    return decoded ? std::optional(std::move(*decoded)) : std::nullopt;
}

} // namespace

std::optional<std::string> IncomingRequest::query(std::string_view name) const {
    std::string_view parameters = target;
    detail::take_until(parameters, '?');
    while (!parameters.empty()) {
        std::string_view parameter = detail::take_until(parameters, '&');
        if (decode_form_text(detail::take_until(parameter, '=')) == name) {
            return decode_form_text(parameter);
        }
    }
    return std::nullopt;
}

/// RFC 9110, 10.1.1: a client that asked first sends its body only once the handler wants it.
task<Result<>> IncomingRequest::invite_body() {
    return connection_->write(std::exchange(awaits_invitation_, false) ? "HTTP/1.1 100 Continue\r\n\r\n"
                                                                       : "");
}

task<Result<std::size_t>> IncomingRequest::read(std::span<std::byte> buffer) {
    if (const Result<> invited = co_await invite_body(); !invited) {
        co_return fail(invited.error());
    }
    co_return co_await connection_->read_body(buffer);
}

task<Result<std::string>> IncomingRequest::read_all(std::size_t max_size) {
    if (connection_->length_left() > max_size) {
        co_return fail(Error::body_too_large);
    }
    if (const Result<> invited = co_await invite_body(); !invited) {
        co_return fail(invited.error());
    }
    co_return co_await connection_->read_whole_body(max_size);
}

} // namespace r2::http
