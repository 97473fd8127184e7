#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "head.hpp"

namespace r2::http::detail {

/// Tells a body's own bytes from the framing around them. It never touches the former, so the caller can
/// receive them straight into their final place.
///
/// picohttpparser has a chunk decoder too, but it reads a size such as `0x10` as the body's end.
class BodyDecoder {
public:
    /// The most that a chunk's size line, or all trailers together, may take.
    static constexpr std::size_t max_framing_size = 16 * 1024;

    explicit BodyDecoder(Framing framing = {}) noexcept;

    /// Removes any framing from the front of `input`.
    [[nodiscard]] Result<> skip_framing(std::string_view& input);

    /// How many of the next bytes are the body's own.
    [[nodiscard]] std::uint64_t data_ahead() const noexcept { return data_ahead_; }
    void consume_data(std::size_t count) noexcept;

    /// The rest of the body, if that is known.
    [[nodiscard]] std::optional<std::uint64_t> length_left() const noexcept {
        return next_ == Next::end ? std::optional(data_ahead_) : std::nullopt;
    }

    /// The peer has closed: that ends the body, or cuts it short.
    [[nodiscard]] Result<> end_input() noexcept;

    [[nodiscard]] bool done() const noexcept { return next_ == Next::end && data_ahead_ == 0; }

private:
    /// What comes after the data ahead.
    enum class Next : unsigned char { close, chunk_size, chunk_end, trailer, end, broken };

    [[nodiscard]] bool read_line();

    std::string line_;
    std::size_t trailer_size_ = 0;
    std::uint64_t data_ahead_ = 0;
    Next next_ = Next::end;
};

} // namespace r2::http::detail
