#include "body_decoder.hpp"

#include <limits>

#include "text.hpp"

namespace r2::http::detail {

BodyDecoder::BodyDecoder(Framing framing) noexcept {
    switch (framing.kind) {
    case Framing::Kind::length: data_ahead_ = framing.length; break;
    case Framing::Kind::chunked: next_ = Next::chunk_size; break;
    case Framing::Kind::until_close:
        data_ahead_ = std::numeric_limits<std::uint64_t>::max();
        next_ = Next::close;
        break;
    }
}

Result<> BodyDecoder::skip_framing(std::string_view& input) {
    while (next_ != Next::broken && next_ != Next::end && data_ahead_ == 0 && !input.empty()) {
        const bool line_ended = move_line(input, line_);
        if (line_.size() + trailer_size_ > max_framing_size || (line_ended && !read_line())) {
            next_ = Next::broken;
        }
        if (line_ended) {
            line_.clear();
        }
    }
    if (next_ == Next::broken) {
        return fail(Error::malformed_chunk);
    }
    return {};
}

/// RFC 9112, 7.1. Extensions and trailers are dropped.
bool BodyDecoder::read_line() {
    if (next_ == Next::trailer) {
        trailer_size_ += line_.size();
        next_ = is_blank_line(line_) ? Next::end : Next::trailer;
        return true;
    }
    if (next_ == Next::chunk_end) {
        next_ = Next::chunk_size;
        return line_ == "\r\n";
    }

    std::string_view line = line_;
    if (!line.ends_with("\r\n")) {
        return false;
    }
    line.remove_suffix(2);
    const auto size = parse_number(trim(take_until(line, ';')), 16);
    if (!size || !is_field_value(line)) {
        return false;
    }
    data_ahead_ = *size;
    next_ = *size == 0 ? Next::trailer : Next::chunk_end;
    return true;
}

void BodyDecoder::consume_data(std::size_t count) noexcept {
    data_ahead_ -= count;
}

Result<> BodyDecoder::end_input() noexcept {
    if (next_ == Next::close) {
        *this = BodyDecoder();
    }
    if (!done()) {
        return fail(Error::truncated);
    }
    return {};
}

} // namespace r2::http::detail
