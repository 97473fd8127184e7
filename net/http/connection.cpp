#include "connection.hpp"

#include <algorithm>
#include <cstring>

#include <r2/task/time.hpp>

#include "text.hpp"

namespace r2::http::detail {
namespace {

/// A body moves in pieces of this size, so that the time-out measures a stall and not the whole transfer.
constexpr std::size_t piece_size = 16 * 1024;

std::span<std::byte> bytes_of(std::span<char> text) {
    return std::as_writable_bytes(text);
}

bool is_disconnection(std::error_code error) {
    return error == std::errc::connection_reset || error == std::errc::connection_aborted;
}

/// An empty piece is the last chunk.
void append_piece(std::string& out, std::string_view piece, Framing::Kind kind) {
    if (kind == Framing::Kind::chunked) {
        append(out, {format_number(piece.size(), 16), "\r\n", piece, "\r\n"});
    } else {
        out += piece;
    }
}

} // namespace

Connection::Connection(std::unique_ptr<net::Stream> stream, Clock::duration timeout) noexcept
    : stream_(std::move(stream)), timeout_(timeout) {}

Connection::~Connection() = default;

task<Result<std::size_t>> Connection::receive(std::span<std::byte> buffer) {
    return with_timeout(timeout_, stream_->read(buffer));
}

task<bool> Connection::is_quiet() {
    // A deadline in the past still gives the network one turn to deliver what it holds.
    const Result<std::size_t> count = co_await with_deadline({}, stream_->read(bytes_of(buffer_)));
    co_return !count && count.error() == std::make_error_code(std::errc::timed_out);
}

task<Result<std::string>> Connection::read_head(std::size_t max_size) {
    HeadCollector collector(max_size);
    while (true) {
        const Result<bool> whole = collector.feed(input_);
        if (!whole) {
            co_return fail(whole.error());
        }
        if (*whole) {
            co_return std::move(collector.text());
        }
        const Result<std::size_t> count = co_await receive(bytes_of(buffer_));
        if (!count) {
            closed_unanswered_ = collector.text().empty() && is_disconnection(count.error());
            co_return fail(count.error());
        }
        if (*count == 0) {
            closed_unanswered_ = collector.text().empty();
            co_return fail(closed_unanswered_ ? Error::no_response : Error::truncated);
        }
        input_ = {buffer_.data(), *count};
    }
}

void Connection::expect_body(Framing framing) noexcept {
    decoder_ = BodyDecoder(framing);
}

std::string_view Connection::take_data(std::size_t max_size) noexcept {
    const std::string_view data = input_.substr(0, std::min(max_size, decoder_.data_ahead()));
    input_.remove_prefix(data.size());
    decoder_.consume_data(data.size());
    return data;
}

task<Result<std::size_t>> Connection::read_body(std::span<std::byte> buffer) {
    while (true) {
        if (const Result<> skipped = decoder_.skip_framing(input_); !skipped) {
            co_return fail(skipped.error());
        }
        if (decoder_.done() || buffer.empty()) {
            co_return 0;
        }
        if (has_input()) {
            const std::string_view data = take_data(buffer.size());
            std::memcpy(buffer.data(), data.data(), data.size());
            co_return data.size();
        }

        // Large pieces skip our buffer. Small ones would each cost a read of the stream.
        const std::size_t wanted = std::min(buffer.size(), decoder_.data_ahead());
        const bool direct = wanted >= buffer_.size();
        const std::span<std::byte> destination = direct ? buffer.first(wanted) : bytes_of(buffer_);
        const Result<std::size_t> count = co_await receive(destination);
        if (!count) {
            co_return count;
        }
        if (*count == 0) {
            if (const Result<> ended = decoder_.end_input(); !ended) {
                co_return fail(ended.error());
            }
        } else if (direct) {
            decoder_.consume_data(*count);
            co_return count;
        } else {
            input_ = {buffer_.data(), *count};
        }
    }
}

task<Result<std::string>> Connection::read_whole_body(std::size_t max_size) {
    const std::optional<std::uint64_t> length = decoder_.length_left();
    if (length > max_size) {
        co_return fail(Error::body_too_large);
    }
    std::string body(length.value_or(0), '\0');
    std::size_t size = 0;
    while (!decoder_.done()) {
        if (size == body.size()) {
            body.resize(std::min(2 * size + buffer_.size(), max_size) + 1); // One more shows an excess.
        }
        const Result<std::size_t> count = co_await read_body(bytes_of(body).subspan(size));
        if (!count) {
            co_return fail(count.error());
        }
        size += *count;
        if (size > max_size) {
            co_return fail(Error::body_too_large);
        }
    }
    body.resize(size);
    co_return body;
}

bool Connection::skip_body() {
    while (decoder_.skip_framing(input_) && !decoder_.done() && has_input()) {
        take_data(input_.size());
    }
    return decoder_.done();
}

task<Result<>> Connection::write(std::string_view text) {
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, piece_size);
        text.remove_prefix(piece.size());
        const Result<> written = co_await with_timeout(timeout_, stream_->write(piece));
        if (!written) {
            refused_output_ = is_disconnection(written.error());
            co_return written;
        }
    }
    co_return {};
}

task<Result<>> Connection::write_message(std::string head, Body& body, Framing::Kind kind) {
    // A small message then fits one segment or TLS record.
    const std::string_view first = body.bytes().substr(0, buffer_.size());
    head += first;
    if (const Result<> written = co_await write(head); !written) {
        co_return written;
    }
    task<Result<>> rest =
        body.is_streamed() ? write_stream(body, kind) : write(body.bytes().substr(first.size()));
    co_return co_await std::move(rest);
}

task<Result<>> Connection::write_stream(Body& body, Framing::Kind kind) {
    const std::optional<std::uint64_t> length = body.length();
    std::string buffer(std::min(length.value_or(piece_size), piece_size - 1) + 1, '\0');
    std::string pending;
    std::uint64_t total = 0;
    for (bool ended = false; !ended;) {
        const Result<std::size_t> count = co_await body.source()(bytes_of(buffer));
        if (!count) {
            co_return fail(count.error());
        }
        ended = *count == 0;
        total += *count;
        if (length && (ended ? total != *length : total > *length)) {
            co_return fail(Error::wrong_body_length);
        }
        append_piece(pending, std::string_view(buffer).substr(0, *count), kind);

        // The last piece waits for the source's end, or the peer would take too long a body for whole.
        if (ended || total != length) {
            if (const Result<> written = co_await write(pending); !written) {
                co_return written;
            }
            pending.clear();
        }
    }
    co_return {};
}

} // namespace r2::http::detail
