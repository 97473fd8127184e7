#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <r2/result.hpp>
#include <r2/task/task.hpp>

namespace r2::http {

/// What a request or a reply carries: bytes at hand, or a source that is read while they are sent.
class Body {
public:
    /// Stores the next bytes in the buffer and gives their number; zero at the end.
    using Source = std::move_only_function<task<Result<std::size_t>>(std::span<std::byte>)>;

    Body() = default;
    Body(std::string bytes) : bytes_(std::move(bytes)) {}
    Body(std::string_view bytes) : bytes_(bytes) {}
    Body(const char* text) : bytes_(text) {}

    /// Without a length it is sent in chunks. With one, the source must give exactly that much.
    explicit Body(Source source, std::optional<std::uint64_t> length = std::nullopt)
        : source_(std::move(source)), length_(length) {}

    [[nodiscard]] bool is_streamed() const noexcept { return static_cast<bool>(source_); }

    [[nodiscard]] std::optional<std::uint64_t> length() const noexcept {
        return is_streamed() ? length_ : bytes_.size();
    }

    /// Empty for a streamed body.
    [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }
    /// Empty unless the body is streamed.
    [[nodiscard]] Source& source() noexcept { return source_; }

private:
    std::string bytes_;
    Source source_;
    std::optional<std::uint64_t> length_;
};

} // namespace r2::http
