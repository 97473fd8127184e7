#include <r2/net/http/error.hpp>

namespace r2::http {
namespace {

ErrorDescription describe(Error error) {
    using enum std::errc;
    switch (error) {
    case Error::invalid_url: return {"invalid URL", invalid_argument};
    case Error::unsupported_scheme:
        return {"the URL must start with http:// or https://", protocol_not_supported};
    case Error::invalid_method: return {"invalid HTTP method", invalid_argument};
    case Error::invalid_header:
        return {"a header holds a line break or another forbidden character", invalid_argument};
    case Error::invalid_status: return {"a reply's status must be from 200 to 599", invalid_argument};
    case Error::tls_not_linked:
        return {"https needs TLS: include <r2/net/tls.hpp> or link r2::tls", protocol_not_supported};
    case Error::no_response: return {"the connection closed without an answer", connection_aborted};
    case Error::malformed_head: return {"malformed HTTP head", bad_message};
    case Error::head_too_large: return {"the HTTP head is too large", message_size};
    case Error::unsupported_coding: return {"unsupported transfer coding", not_supported};
    case Error::malformed_chunk: return {"malformed chunk in the body", bad_message};
    case Error::truncated: return {"the message was cut short", connection_aborted};
    case Error::body_too_large:
        return {"the body is over the limit: raise it, or read in pieces", message_size};
    case Error::wrong_body_length:
        return {"the body's source disagrees with its declared length", invalid_argument};
    case Error::too_many_redirects: return {"too many redirects"};
    case Error::insecure_redirect: return {"refused a redirect from https to plain http"};
    case Error::body_not_repeatable: return {"a redirect asks for a streamed body again"};
    }
    return {};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.http", describe};
    return category.code(error);
}

} // namespace r2::http
