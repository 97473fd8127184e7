#pragma once

#include <string>
#include <string_view>

#include <r2/result.hpp>

namespace r2::http::detail {

/// `IncomingRequest::path` for a request's target, or `Error::invalid_url`.
[[nodiscard]] Result<std::string> request_path(std::string_view target);

} // namespace r2::http::detail
