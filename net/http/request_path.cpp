#include "request_path.hpp"

#include <algorithm>

#include <r2/net/http/url.hpp>

#include "text.hpp"

namespace r2::http::detail {

Result<std::string> request_path(std::string_view target) {
    // RFC 9112, 3.2: a path, a whole URL, or a star for the server itself.
    std::string text(target == "*" ? "/" : target);
    if (text.starts_with('/')) {
        text.insert(0, "http://host");
    }
    const Result<Url> url = Url::parse(text);
    if (!url) {
        return fail(Error::invalid_url);
    }
    std::string_view normal = url->target();
    Result<std::string> path = percent_decode(take_until(normal, '?'));
    if (!path) {
        return path;
    }
    // Plain dot segments are gone by now; these were hidden by encoding.
    const std::string segments = *path + '/';
    if (segments.contains("/../") || segments.contains("/./") || segments.contains('\\') ||
        std::ranges::any_of(segments, is_control)) {
        return fail(Error::invalid_url);
    }
    return path;
}

} // namespace r2::http::detail
