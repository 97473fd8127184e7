// The parsers of heads and bodies. Beyond not crashing: how the input is cut into pieces changes nothing, and
// whatever is accepted can be written again and reads back the same.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "http/body_decoder.hpp"
#include "http/head.hpp"

using namespace r2::http;
using namespace r2::http::detail;

namespace {

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void check_round_trip(const Head& head) {
    std::string text = "HTTP/1.1 200 OK\r\n";
    if (head.headers.size() < max_header_fields) {
        require(append_fields(text, head.headers, head.framing).has_value());
        const auto again = parse_response(text, "GET");
        require(again && again->framing.kind == head.framing.kind &&
                again->framing.length == head.framing.length);
    }
}

r2::Result<Framing> read_head(const std::string& text) {
    const auto framing_of = [](const auto& head) -> r2::Result<Framing> {
        if (!head) {
            return r2::fail(head.error());
        }
        check_round_trip(*head);
        return head->framing;
    };
    return text.starts_with("HTTP/") ? framing_of(parse_response(text, "GET"))
                                     : framing_of(parse_request(text));
}

/// The body as far as it goes, then what stopped it.
std::string read_message(std::string_view rest, std::size_t piece_size) {
    std::string_view input;
    const auto has_input = [&] {
        if (input.empty()) {
            input = rest.substr(0, piece_size);
            rest.remove_prefix(input.size());
        }
        return !input.empty();
    };

    HeadCollector collector(2000);
    r2::Result<bool> whole = false;
    while (whole == false && has_input()) {
        whole = collector.feed(input);
    }
    if (whole != true) {
        return whole ? "no head" : whole.error().message();
    }
    const auto framing = read_head(collector.text());
    if (!framing) {
        return framing.error().message();
    }

    BodyDecoder decoder(*framing);
    std::string body;
    while (!decoder.done() && has_input()) {
        if (!decoder.skip_framing(input)) {
            return body + "malformed";
        }
        const std::size_t count = std::min(input.size(), decoder.data_ahead());
        body += input.substr(0, count);
        input.remove_prefix(count);
        decoder.consume_data(count);
    }
    return body + (decoder.end_input() ? "whole" : "cut") + std::to_string(input.size() + rest.size());
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    require(read_message(text, size) == read_message(text, 1 + size % 7));
    return 0;
}
