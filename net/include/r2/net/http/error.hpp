#pragma once

#include <system_error>
#include <type_traits>

#include <r2/result.hpp>

namespace r2::http {

/// Why an exchange failed. A status such as 404 is an answer, not an error.
enum class Error : unsigned char {
    invalid_url = 1,
    unsupported_scheme,
    invalid_method,
    invalid_header,
    invalid_status,
    tls_not_linked,

    no_response,
    malformed_head,
    head_too_large,
    unsupported_coding,
    malformed_chunk,
    truncated,
    body_too_large,
    wrong_body_length,

    too_many_redirects,
    insecure_redirect,
    body_not_repeatable,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

} // namespace r2::http

template <>
struct std::is_error_code_enum<r2::http::Error> : std::true_type {};
