#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <r2/net/http/error.hpp>
#include <r2/net/http/headers.hpp>

/// The start line and header fields of a message (RFC 9112), read and written without I/O.
namespace r2::http::detail {

inline constexpr std::size_t max_header_fields = 256;

/// How the end of a body is found (RFC 9112, 6.3).
struct Framing {
    enum class Kind : unsigned char { length, chunked, until_close };

    Kind kind = Kind::length;
    std::uint64_t length = 0;
};

struct Head {
    Headers headers;
    Framing framing;
    bool is_http_1_0 = false;
    /// May another message follow on the connection?
    bool keep_alive = false;
};

struct ParsedRequest : Head {
    std::string method;
    std::string target;
};

struct ParsedResponse : Head {
    int status = 0;
    std::string reason;
};

/// Gathers one head from input that arrives in pieces.
class HeadCollector {
public:
    explicit HeadCollector(std::size_t max_size) noexcept : room_(max_size) {}

    /// Takes what belongs to the head from the front of `input`. True once the head is whole.
    [[nodiscard]] Result<bool> feed(std::string_view& input);

    [[nodiscard]] std::string& text() noexcept { return text_; }

private:
    std::string text_;
    std::size_t line_start_ = 0;
    std::size_t room_;
};

[[nodiscard]] Result<ParsedRequest> parse_request(std::string_view text);

/// `method` is the request's, which decides whether a body follows.
[[nodiscard]] Result<ParsedResponse> parse_response(std::string text, std::string_view method);

/// RFC 9112, 6.3, rule 1.
constexpr bool status_allows_body(int status) {
    return status >= 200 && status != 204 && status != 304;
}

/// Completes a head whose start line is in `text`. The fields that delimit the body come from `framing`
/// alone, so that they cannot disagree with what is sent; `until_close` writes none.
[[nodiscard]] Result<> append_fields(std::string& text, const Headers& headers, Framing framing);

} // namespace r2::http::detail
