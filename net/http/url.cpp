#include <r2/net/http/url.hpp>

#include <algorithm>
#include <limits>

#include "text.hpp"

namespace r2::http {
namespace {

using namespace detail;

constexpr std::string_view unreserved_marks = "-._~";
constexpr std::string_view target_marks = "-._~!$&'()*+,;=:@/?%[]";

constexpr std::uint16_t default_port(bool secure) {
    return secure ? 443 : 80;
}

void append_encoded(std::string& out, std::string_view text, std::string_view allowed_marks) {
    constexpr std::string_view hex = "0123456789ABCDEF";
    for (const char c : text) {
        if (is_alphanumeric(c) || allowed_marks.contains(c)) {
            out += c;
        } else {
            const auto byte = static_cast<unsigned char>(c);
            out += '%';
            out += hex[byte / hex.size()];
            out += hex[byte % hex.size()];
        }
    }
}

std::string_view path_of(std::string_view target) {
    return target.substr(0, target.find('?'));
}

/// Removes dot segments (RFC 3986, 5.2.4) from a target whose path is empty or starts with a slash.
std::string normalise_target(std::string_view target) {
    std::string normal;
    std::string_view path = path_of(target);
    const std::string_view query = target.substr(path.size());
    while (!path.empty()) {
        const std::string_view segment = path.substr(0, path.find('/', 1));
        path.remove_prefix(segment.size());
        if (segment != "/." && segment != "/..") {
            append_encoded(normal, segment, target_marks);
            continue;
        }
        if (segment == "/.." && !normal.empty()) {
            normal.resize(normal.rfind('/'));
        }
        if (path.empty()) {
            normal += '/';
        }
    }
    if (normal.empty()) {
        normal += '/';
    }
    append_encoded(normal, query, target_marks);
    return normal;
}

} // namespace

Result<Url> Url::parse(std::string_view text) {
    text = trim(text);
    if (std::ranges::any_of(text, is_control)) {
        return fail(Error::invalid_url);
    }
    text = text.substr(0, text.find('#'));

    Url url;
    const std::string_view scheme = take_until(text, ':');
    url.secure_ = equal_ignoring_case(scheme, "https");
    if (!(url.secure_ || equal_ignoring_case(scheme, "http")) || !text.starts_with("//")) {
        return fail(Error::unsupported_scheme);
    }
    text.remove_prefix(2);

    const std::string_view authority = text.substr(0, text.find_first_of("/?"));
    if (!url.set_authority(authority)) {
        return fail(Error::invalid_url);
    }
    url.target_ = normalise_target(text.substr(authority.size()));
    return url;
}

bool Url::set_authority(std::string_view authority) {
    // Browsers end the authority at a backslash, so the two of us would disagree about the host.
    if (authority.contains('\\')) {
        return false;
    }
    if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
        auto credentials = percent_decode(authority.substr(0, at));
        if (!credentials) {
            return false;
        }
        credentials_ = std::move(*credentials);
        if (!credentials_.empty() && !credentials_.contains(':')) {
            credentials_ += ':';
        }
        authority.remove_prefix(at + 1);
    }

    host_ = take_until(authority, ':');
    std::ranges::transform(host_, host_.begin(), to_lower);
    const std::uint64_t port =
        authority.empty() ? default_port(secure_) : parse_number(authority).value_or(0);
    port_ = static_cast<std::uint16_t>(port);
    return !host_.empty() && is_made_of(host_, "-._") && port != 0 &&
           port <= std::numeric_limits<std::uint16_t>::max();
}

Result<Url> Url::resolve(std::string_view reference) const {
    reference = trim(reference);
    const std::string_view first_segment = reference.substr(0, reference.find_first_of("/?#"));
    if (first_segment.contains(':')) {
        return parse(reference);
    }

    // RFC 3986, 5.2.2: what the reference leaves out at its front comes from this URL.
    const bool names_host = reference.starts_with("//");
    std::string text = origin();
    if (names_host) {
        text.resize(text.find('/'));
    } else if (reference.empty() || reference.starts_with('#')) {
        text += target_;
    } else if (reference.starts_with('?')) {
        text += path_of(target_);
    } else if (!reference.starts_with('/')) {
        text += path_of(target_).substr(0, path_of(target_).rfind('/') + 1);
    }
    text += reference;

    Result<Url> url = parse(text);
    if (url && !names_host) {
        url->credentials_ = credentials_;
    }
    return url;
}

std::string Url::authority() const {
    std::string text = host_;
    if (port_ != default_port(secure_)) {
        append(text, {":", format_number(port_)});
    }
    return text;
}

std::string Url::origin() const {
    std::string text;
    append(text, {secure_ ? "https://" : "http://", authority()});
    return text;
}

std::string Url::to_string() const {
    return origin() + target_;
}

std::string percent_encode(std::string_view text) {
    std::string encoded;
    append_encoded(encoded, text, unreserved_marks);
    return encoded;
}

Result<std::string> percent_decode(std::string_view text) {
    std::string decoded;
    for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
        const std::string_view digits = text.substr(at + 1, 2);
        const auto byte = parse_number(digits, 16);
        if (!byte || digits.size() != 2) {
            return fail(Error::invalid_url);
        }
        decoded += text.substr(0, at);
        decoded += static_cast<char>(*byte);
        text.remove_prefix(at + 3);
    }
    decoded += text;
    return decoded;
}

} // namespace r2::http
