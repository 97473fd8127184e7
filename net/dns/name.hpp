#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <r2/net/error.hpp>

namespace r2::net::dns {

/// A domain name as it goes on the wire: uncompressed, and in lower case so that `==` ignores case.
class Name {
public:
    static constexpr std::size_t max_size = 255;

    /// Reads a host name, with or without its last dot.
    [[nodiscard]] static Result<Name> parse(std::string_view text) noexcept;

    /// Reads the possibly compressed name at `offset`, and moves `offset` past it. Nothing if it is
    /// malformed.
    [[nodiscard]] static std::optional<Name> read(std::span<const std::byte> message,
                                                  std::size_t& offset) noexcept;

    [[nodiscard]] std::span<const std::byte> wire() const noexcept { return {bytes_.data(), size_ + 1U}; }

    /// `localhost` or a name under it, which no server is asked about (RFC 6761, section 6.3).
    [[nodiscard]] bool is_localhost() const noexcept;

    bool operator==(const Name&) const noexcept = default;

private:
    [[nodiscard]] bool append(std::span<const std::byte> label) noexcept;

    std::uint8_t size_ = 0; ///< Without the zero that ends the name.
    std::uint8_t last_label_ = 0;
    std::array<std::byte, max_size> bytes_{};
};

} // namespace r2::net::dns
