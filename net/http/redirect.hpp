#pragma once

#include <r2/net/http/client.hpp>

namespace r2::http::detail {

[[nodiscard]] bool is_redirect(const ResponseHead& response);

/// Rewrites `request` as a redirect asks (RFC 9110, 15.4), and gives the URL to send it to.
[[nodiscard]] Result<Url> follow_redirect(Request& request, const ResponseHead& response);

} // namespace r2::http::detail
