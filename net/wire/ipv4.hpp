#pragma once

#include <optional>

#include "wire/checksum.hpp"

namespace r2::net::wire {

enum class Protocol : std::uint8_t { icmp = 1, tcp = 6, udp = 17 };

/// An IPv4 header (RFC 791). Received options are skipped, and none are sent.
struct Ipv4Header {
    static constexpr std::size_t size = 20;
    static constexpr std::uint16_t dont_fragment = 0x4000;
    static constexpr std::uint16_t more_fragments = 0x2000;
    static constexpr std::uint16_t offset_mask = 0x1fff;
    static constexpr std::size_t fragment_unit = 8;

    Ipv4Address source;
    Ipv4Address destination;
    Protocol protocol{};
    std::uint8_t time_to_live = 64;
    std::uint16_t identification = 0;
    std::uint16_t fragmentation = dont_fragment;

    [[nodiscard]] bool is_fragment() const noexcept {
        return (fragmentation & (more_fragments | offset_mask)) != 0;
    }

    [[nodiscard]] std::size_t fragment_offset() const noexcept {
        return (fragmentation & offset_mask) * fragment_unit;
    }

    /// The pseudo-header that TCP and UDP checksums cover.
    [[nodiscard]] Sum pseudo_header(std::size_t payload_size) const noexcept {
        return Sum{payload_size + source.value() + destination.value() + static_cast<std::uint8_t>(protocol)};
    }

    void emit(std::byte* to, std::size_t payload_size) const noexcept {
        const auto first = static_cast<std::uint32_t>(0x4500'0000 + size + payload_size);
        const std::uint32_t second = std::uint32_t{identification} << 16U | fragmentation;
        const std::uint32_t third = std::uint32_t{time_to_live} << 24U | static_cast<std::uint32_t>(protocol)
                                                                             << 16U;
        const Sum total{std::uint64_t{first} + second + third + source.value() + destination.value()};
        store32(to, first);
        store32(to + 4, second);
        store32(to + 8, third | total.checksum());
        store32(to + 12, source.value());
        store32(to + 16, destination.value());
    }
};

struct Ipv4Packet {
    Ipv4Header header;
    Bytes payload;

    /// A whole packet with an intact header. Bytes after it are ignored.
    [[gnu::always_inline]] static std::optional<Ipv4Packet> parse(Bytes bytes) noexcept {
        const std::size_t header_size = header_size_of(bytes);
        if (header_size == 0) {
            return std::nullopt;
        }
        const std::size_t total_size = load16(bytes.data() + 2);
        if (total_size < header_size || total_size > bytes.size() ||
            !sum_header(bytes.first(header_size)).is_valid()) {
            return std::nullopt;
        }
        return Ipv4Packet{header_of(bytes), bytes.subspan(header_size, total_size - header_size)};
    }

    /// How much of its payload an ICMP error quotes: enough for ports and a TCP sequence number.
    static constexpr std::size_t quoted_size = 8;

    /// The start of a packet as an ICMP error quotes it.
    static std::optional<Ipv4Packet> parse_quoted(Bytes bytes) noexcept {
        const std::size_t header_size = header_size_of(bytes);
        if (header_size == 0 || bytes.size() < header_size + quoted_size) {
            return std::nullopt;
        }
        return Ipv4Packet{header_of(bytes), bytes.subspan(header_size, quoted_size)};
    }

private:
    /// Zero if `bytes` does not start with an IPv4 header.
    static std::size_t header_size_of(Bytes bytes) noexcept {
        if (bytes.size() < Ipv4Header::size) {
            return 0;
        }
        const std::size_t version_and_words = load8(bytes.data());
        const std::size_t header_size = (version_and_words & 0xfU) * 4;
        return version_and_words >= 0x45 && version_and_words <= 0x4f && header_size <= bytes.size()
                   ? header_size
                   : 0;
    }

    static Ipv4Header header_of(Bytes bytes) noexcept {
        const std::byte* at = bytes.data();
        return {.source = Ipv4Address{load32(at + 12)},
                .destination = Ipv4Address{load32(at + 16)},
                .protocol = Protocol{load8(at + 9)},
                .time_to_live = load8(at + 8),
                .identification = load16(at + 4),
                .fragmentation = load16(at + 6)};
    }
};

} // namespace r2::net::wire
