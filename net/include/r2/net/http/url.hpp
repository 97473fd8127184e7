#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <r2/net/http/error.hpp>

namespace r2::http {

/// An `http` or `https` URL in normal form (RFC 3986), so that every part is safe to put in a request.
class Url {
public:
    /// Refuses line breaks and other control characters. Drops the fragment and blanks at both ends, resolves
    /// `.` and `..`, and percent-encodes spaces and non-ASCII bytes in the path and query.
    [[nodiscard]] static Result<Url> parse(std::string_view text);

    /// Where `reference`, such as a link or a `Location` header, leads from this URL.
    [[nodiscard]] Result<Url> resolve(std::string_view reference) const;

    /// True for `https`.
    [[nodiscard]] bool is_secure() const noexcept { return secure_; }
    /// A name in lower case, or an IPv4 address.
    [[nodiscard]] const std::string& host() const noexcept { return host_; }
    [[nodiscard]] std::uint16_t port() const noexcept { return port_; }
    /// The path and the query, as a request line has them.
    [[nodiscard]] const std::string& target() const noexcept { return target_; }
    /// `user:password`, decoded; empty if the URL has neither.
    [[nodiscard]] const std::string& credentials() const noexcept { return credentials_; }

    /// The host, and the port unless it is the scheme's own.
    [[nodiscard]] std::string authority() const;
    /// Scheme, host and port: `https://example.com:8443`.
    [[nodiscard]] std::string origin() const;
    /// Leaves the credentials out, so it is fit for logs.
    [[nodiscard]] std::string to_string() const;

private:
    [[nodiscard]] bool set_authority(std::string_view authority);

    std::string host_;
    std::string target_;
    std::string credentials_;
    std::uint16_t port_ = 0;
    bool secure_ = false;
};

/// Makes any text safe as one path segment or query value.
[[nodiscard]] std::string percent_encode(std::string_view text);

/// Fails on a `%` without two hexadecimal digits. A `+` stays a `+`.
[[nodiscard]] Result<std::string> percent_decode(std::string_view text);

} // namespace r2::http
