#include "head.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <picohttpparser.h>

#include "text.hpp"

namespace r2::http::detail {
namespace {

constexpr std::string_view content_length = "Content-Length";
constexpr std::string_view transfer_encoding = "Transfer-Encoding";

/// Room for the parser's output: one entry for each line.
Result<std::vector<phr_header>> make_fields(std::string_view text) {
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (lines > max_header_fields + 2) {
        return fail(Error::head_too_large);
    }
    return std::vector<phr_header>(lines);
}

void read_fields(Head& head, std::span<const phr_header> fields, int minor_version) {
    for (std::size_t index = 0; index < fields.size();) {
        const std::string_view name(fields[index].name, fields[index].name_len);
        std::string value;
        // A line without a name continues the one before (RFC 9112, 5.2).
        for (bool folded = true; folded; folded = ++index < fields.size() && fields[index].name == nullptr) {
            append(value, {trim({fields[index].value, fields[index].value_len}), " "});
        }
        head.headers.add(name, trim(value));
    }
    head.is_http_1_0 = minor_version == 0;
    head.keep_alive = !head.headers.lists("Connection", "close") &&
                      (!head.is_http_1_0 || head.headers.lists("Connection", "keep-alive"));
}

/// RFC 9112, 6.3, rules 3 to 6. Leaves the framing as it is if the head names none.
Result<> read_framing(Head& head) {
    std::optional<std::uint64_t> length;
    bool chunked = false;
    for (const auto& [name, value] : head.headers) {
        if (equal_ignoring_case(name, transfer_encoding)) {
            if (std::exchange(chunked, true) || !equal_ignoring_case(value, "chunked")) {
                return fail(Error::unsupported_coding);
            }
        } else if (equal_ignoring_case(name, content_length)) {
            const auto number = parse_number(value);
            if (!number || (length && length != number)) {
                return fail(Error::malformed_head);
            }
            length = number;
        }
    }
    // Two parties could find different ends in such a message, which is how requests are smuggled.
    if (chunked && (length || head.is_http_1_0)) {
        return fail(Error::malformed_head);
    }
    if (chunked) {
        head.framing = {.kind = Framing::Kind::chunked};
    } else if (length) {
        head.framing = {.length = *length};
    }
    return {};
}

} // namespace

Result<bool> HeadCollector::feed(std::string_view& input) {
    while (!input.empty()) {
        const std::size_t before = input.size();
        const bool line_ended = move_line(input, text_);
        if (before - input.size() > room_) {
            return fail(Error::head_too_large);
        }
        room_ -= before - input.size();
        if (!line_ended) {
            break;
        }
        if (is_blank_line(std::string_view(text_).substr(line_start_))) {
            if (line_start_ != 0) {
                return true;
            }
            text_.clear(); // Blank lines before a message are ignored (RFC 9112, 2.2).
        } else if (line_start_ == 0 && !text_.contains("HTTP/1.")) {
            return fail(Error::malformed_head); // Another protocol may never send the blank line.
        }
        line_start_ = text_.size();
    }
    return false;
}

Result<ParsedRequest> parse_request(std::string_view text) {
    auto fields = make_fields(text);
    if (!fields) {
        return fail(fields.error());
    }
    const char* method = nullptr;
    const char* target = nullptr;
    std::size_t method_size = 0;
    std::size_t target_size = 0;
    std::size_t count = fields->size();
    int minor_version = 0;
    if (phr_parse_request(text.data(), text.size(), &method, &method_size, &target, &target_size,
                          &minor_version, fields->data(), &count, 0) < 0) {
        return fail(Error::malformed_head);
    }

    ParsedRequest request;
    request.method.assign(method, method_size);
    request.target.assign(target, target_size);
    read_fields(request, std::span(*fields).first(count), minor_version);

    const auto hosts = std::ranges::count_if(
        request.headers, [](const Headers::Field& field) { return equal_ignoring_case(field.name, "Host"); });
    if (!is_token(request.method) || hosts > 1 || (hosts == 0 && !request.is_http_1_0)) { // RFC 9112, 3.2
        return fail(Error::malformed_head);
    }
    if (const auto framed = read_framing(request); !framed) {
        return fail(framed.error());
    }
    return request;
}

Result<ParsedResponse> parse_response(std::string text, std::string_view method) {
    // Some servers leave out the space before an empty reason, which the parser insists on.
    constexpr std::size_t end_of_status = std::string_view("HTTP/1.1 200").size();
    if (text.find_first_of("\r\n") == end_of_status) {
        text.insert(end_of_status, " ");
    }

    auto fields = make_fields(text);
    if (!fields) {
        return fail(fields.error());
    }
    ParsedResponse response;
    const char* reason = nullptr;
    std::size_t reason_size = 0;
    std::size_t count = fields->size();
    int minor_version = 0;
    if (phr_parse_response(text.data(), text.size(), &minor_version, &response.status, &reason, &reason_size,
                           fields->data(), &count, 0) < 0 ||
        response.status < 100) {
        return fail(Error::malformed_head);
    }
    response.reason.assign(reason, reason_size);
    read_fields(response, std::span(*fields).first(count), minor_version);

    const bool leaves_http = response.status == 101 || (method == "CONNECT" && response.status / 100 == 2);
    if (leaves_http) {
        response.keep_alive = false;
    } else if (method != "HEAD" && status_allows_body(response.status)) {
        response.framing.kind = Framing::Kind::until_close;
        if (const auto framed = read_framing(response); !framed) {
            return fail(framed.error());
        }
        response.keep_alive = response.keep_alive && response.framing.kind != Framing::Kind::until_close;
    }
    return response;
}

Result<> append_fields(std::string& text, const Headers& headers, Framing framing) {
    for (const auto& [name, value] : headers) {
        if (!is_token(name) || !is_field_value(value)) {
            return fail(Error::invalid_header);
        }
        if (!equal_ignoring_case(name, content_length) && !equal_ignoring_case(name, transfer_encoding)) {
            append(text, {name, ": ", value, "\r\n"});
        }
    }
    if (framing.kind == Framing::Kind::length) {
        append(text, {content_length, ": ", format_number(framing.length), "\r\n"});
    } else if (framing.kind == Framing::Kind::chunked) {
        append(text, {transfer_encoding, ": chunked\r\n"});
    }
    text += "\r\n";
    return {};
}

} // namespace r2::http::detail
