#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <r2/clock.hpp>
#include <r2/net/http/body.hpp>
#include <r2/net/stream.hpp>

#include "body_decoder.hpp"
#include "head.hpp"

namespace r2::http::detail {

/// Reads and writes messages on a stream, for client and server alike.
class Connection {
public:
    /// Any one wait for the peer fails after `timeout`.
    Connection(std::unique_ptr<net::Stream> stream, Clock::duration timeout) noexcept;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// Fails with `no_response` if the stream ends before the head's first byte.
    task<Result<std::string>> read_head(std::size_t max_size);

    /// Says how the body after the last head ends.
    void expect_body(Framing framing) noexcept;
    task<Result<std::size_t>> read_body(std::span<std::byte> buffer);
    task<Result<std::string>> read_whole_body(std::size_t max_size);

    /// The rest of a body whose length was declared.
    [[nodiscard]] std::optional<std::uint64_t> length_left() const noexcept { return decoder_.length_left(); }

    /// Drops what has arrived of the body, without waiting. True if nothing is left of it.
    bool skip_body();

    /// Sends a finished head, then the body as `kind` says.
    task<Result<>> write_message(std::string head, Body& body, Framing::Kind kind);
    task<Result<>> write(std::string_view text);

    /// Between messages: false if the peer has closed, or has sent something unasked.
    task<bool> is_quiet();

    /// Has anything arrived beyond the last message?
    [[nodiscard]] bool has_input() const noexcept { return !input_.empty(); }
    /// Did a write fail because the peer has closed? It may have answered first.
    [[nodiscard]] bool refused_output() const noexcept { return refused_output_; }
    /// Did the peer close before the first byte of a head?
    [[nodiscard]] bool closed_unanswered() const noexcept { return closed_unanswered_; }
    [[nodiscard]] net::Stream& stream() noexcept { return *stream_; }

private:
    task<Result<std::size_t>> receive(std::span<std::byte> buffer);
    task<Result<>> write_stream(Body& body, Framing::Kind kind);
    /// Takes up to `max_size` of the body's own bytes from the input.
    std::string_view take_data(std::size_t max_size) noexcept;

    std::unique_ptr<net::Stream> stream_;
    Clock::duration timeout_;
    BodyDecoder decoder_;
    bool refused_output_ = false;
    bool closed_unanswered_ = false;
    /// The unread part of `buffer_`.
    std::string_view input_;
    std::array<char, 4096> buffer_{};
};

} // namespace r2::http::detail
