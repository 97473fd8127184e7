// URLs, references and request targets. Whatever is accepted is in normal form and safe to use.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include <r2/net/http/url.hpp>

#include "http/request_path.hpp"

using namespace r2::http;

namespace {

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void check(const r2::Result<Url>& url) {
    if (url) {
        const std::string text = url->to_string();
        require(std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; }));
        const auto again = Url::parse(text);
        require(again && again->host() == url->host() && again->to_string() == text);
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    check(Url::parse(text));

    const auto resolved = Url::parse("https://user:secret@a/b/c?d")->resolve(text);
    check(resolved);
    require(!resolved || resolved->credentials() != "user:secret" || resolved->origin() == "https://a" ||
            text.contains('@'));

    if (const auto path = detail::request_path(text)) {
        require(std::filesystem::path("/root" + *path).lexically_normal().native().starts_with("/root/"));
    }
    require(percent_decode(percent_encode(text)) == text);
    return 0;
}
