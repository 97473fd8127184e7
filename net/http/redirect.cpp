#include "redirect.hpp"

#include "text.hpp"

namespace r2::http::detail {
namespace {

constexpr std::string_view body_fields = "Content-Type,Content-Encoding,Content-Language";

/// Any other field may be a credential, as `X-Api-Key` is, and so stays with the origin it was meant for.
constexpr std::string_view harmless_fields = "Accept,Accept-Encoding,Accept-Language,Cache-Control,"
                                             "If-Modified-Since,If-None-Match,If-Range,Range,User-Agent";

} // namespace

bool is_redirect(const ResponseHead& response) {
    const int status = response.status;
    return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
           response.headers.contains("Location");
}

Result<Url> follow_redirect(Request& request, const ResponseHead& response) {
    Result<Url> url = response.url.resolve(response.headers.get("Location").value_or(""));
    if (!url) {
        return url;
    }
    if (response.url.is_secure() && !url->is_secure()) {
        return fail(Error::insecure_redirect);
    }

    const bool becomes_get =
        response.status == 303 ? request.method != "HEAD" : response.status < 303 && request.method == "POST";
    if (becomes_get) {
        request.method = "GET";
        request.body = Body();
    } else if (request.body.is_streamed()) {
        return fail(Error::body_not_repeatable);
    }

    const bool same_origin = url->origin() == response.url.origin();
    Headers kept;
    for (const auto& [name, value] : request.headers) {
        if (list_contains(body_fields, name) ? !becomes_get
                                             : same_origin || list_contains(harmless_fields, name)) {
            kept.add(name, value);
        }
    }
    request.headers = std::move(kept);
    return url;
}

} // namespace r2::http::detail
