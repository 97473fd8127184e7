#include <r2/net/http/server.hpp>

#include <algorithm>
#include <array>

#include "text.hpp"

namespace r2::http {
namespace {

struct Status {
    int code;
    const char* reason;
};

constexpr auto statuses = std::to_array<Status>({
    {100, "Continue"},
    {101, "Switching Protocols"},
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {203, "Non-Authoritative Information"},
    {204, "No Content"},
    {205, "Reset Content"},
    {206, "Partial Content"},
    {300, "Multiple Choices"},
    {301, "Moved Permanently"},
    {302, "Found"},
    {303, "See Other"},
    {304, "Not Modified"},
    {305, "Use Proxy"},
    {307, "Temporary Redirect"},
    {308, "Permanent Redirect"},
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {402, "Payment Required"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {406, "Not Acceptable"},
    {407, "Proxy Authentication Required"},
    {408, "Request Timeout"},
    {409, "Conflict"},
    {410, "Gone"},
    {411, "Length Required"},
    {412, "Precondition Failed"},
    {413, "Content Too Large"},
    {414, "URI Too Long"},
    {415, "Unsupported Media Type"},
    {416, "Range Not Satisfiable"},
    {417, "Expectation Failed"},
    {421, "Misdirected Request"},
    {422, "Unprocessable Content"},
    {426, "Upgrade Required"},
    {428, "Precondition Required"},
    {429, "Too Many Requests"},
    {431, "Request Header Fields Too Large"},
    {500, "Internal Server Error"},
    {501, "Not Implemented"},
    {502, "Bad Gateway"},
    {503, "Service Unavailable"},
    {504, "Gateway Timeout"},
    {505, "HTTP Version Not Supported"},
    {511, "Network Authentication Required"},
});

std::string status_text(int status) {
    std::string text = std::to_string(status);
    detail::append(text, {" ", reason_phrase(status), "\n"});
    return text;
}

} // namespace

std::string_view reason_phrase(int status) noexcept {
    const auto* const found = std::ranges::find(statuses, status, &Status::code);
    return found == statuses.end() ? "" : found->reason;
}

Reply::Reply(int status) : Reply(status, status_text(status)) {}

Reply::Reply(int status, Body body, std::string_view content_type)
    : status(status), content_type(content_type), body(std::move(body)) {}

} // namespace r2::http
