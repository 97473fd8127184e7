#pragma once

#include <array>
#include <optional>

#include "wire/checksum.hpp"

namespace r2::net::wire {

/// An ICMP message (RFC 792).
struct IcmpMessage {
    static constexpr std::size_t header_size = 8;

    enum class Type : std::uint8_t { echo_reply = 0, unreachable = 3, echo_request = 8, time_exceeded = 11 };

    // Codes of `Type::unreachable`.
    static constexpr std::uint8_t host_unreachable = 1;
    static constexpr std::uint8_t protocol_unreachable = 2;
    static constexpr std::uint8_t port_unreachable = 3;
    static constexpr std::uint8_t fragmentation_needed = 4;

    Type type{};
    std::uint8_t code = 0;
    std::uint16_t identifier = 0;
    /// With `fragmentation_needed`, the next hop's MTU (RFC 1191).
    std::uint16_t sequence = 0;
    Bytes payload;

    static std::optional<IcmpMessage> parse(Bytes bytes) noexcept {
        if (bytes.size() < header_size || !sum(bytes).is_valid()) {
            return std::nullopt;
        }
        const std::byte* at = bytes.data();
        return IcmpMessage{Type{load8(at)}, load8(at + 1), load16(at + 4), load16(at + 6),
                           bytes.subspan(header_size)};
    }

    [[nodiscard]] std::array<std::byte, header_size> header() const noexcept {
        std::array<std::byte, header_size> bytes{static_cast<std::byte>(type), std::byte{code}};
        store16(&bytes[4], identifier);
        store16(&bytes[6], sequence);
        store16(&bytes[2], (sum(bytes) + sum(payload)).checksum());
        return bytes;
    }
};

} // namespace r2::net::wire
