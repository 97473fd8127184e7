#pragma once

#include <array>
#include <optional>

#include "wire/ipv4.hpp"

namespace r2::net::wire {

/// A UDP datagram (RFC 768).
struct UdpDatagram {
    static constexpr std::size_t header_size = 8;

    std::uint16_t source_port = 0;
    std::uint16_t destination_port = 0;
    Bytes payload;

    static std::optional<UdpDatagram> parse(const Ipv4Packet& packet) noexcept {
        if (packet.payload.size() < header_size) {
            return std::nullopt;
        }
        const std::byte* at = packet.payload.data();
        const std::size_t size = load16(at + 4);
        if (size < header_size || size > packet.payload.size()) {
            return std::nullopt;
        }
        const Bytes bytes = packet.payload.first(size);
        const bool has_checksum = load16(at + 6) != 0;
        if (has_checksum && !(packet.header.pseudo_header(size) + sum(bytes)).is_valid()) {
            return std::nullopt;
        }
        return UdpDatagram{load16(at), load16(at + 2), bytes.subspan(header_size)};
    }

    [[nodiscard]] std::array<std::byte, header_size> header(const Ipv4Header& ip) const noexcept {
        const std::size_t size = header_size + payload.size();
        std::array<std::byte, header_size> bytes{};
        store16(bytes.data(), source_port);
        store16(&bytes[2], destination_port);
        store16(&bytes[4], size);
        const std::uint16_t checksum = (ip.pseudo_header(size) + sum(bytes) + sum(payload)).checksum();
        store16(&bytes[6], checksum == 0 ? 0xffff : checksum); // Zero would mean "none".
        return bytes;
    }
};

} // namespace r2::net::wire
