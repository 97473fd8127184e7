#pragma once

#include <array>
#include <compare>
#include <optional>

#include "wire/ipv4.hpp"

namespace r2::net::wire {

/// A TCP sequence number. Arithmetic and order wrap around (RFC 9293, section 3.4).
struct Seq {
    std::uint32_t value = 0;

    constexpr Seq operator+(std::size_t count) const noexcept {
        return {static_cast<std::uint32_t>(value + count)};
    }
    constexpr Seq operator-(std::size_t count) const noexcept {
        return {static_cast<std::uint32_t>(value - count)};
    }

    /// The distance from `earlier`; it is huge if that number is in fact later.
    constexpr std::uint32_t operator-(Seq earlier) const noexcept { return value - earlier.value; }

    constexpr bool operator==(const Seq&) const noexcept = default;
    constexpr std::strong_ordering operator<=>(Seq other) const noexcept {
        return static_cast<std::int32_t>(value - other.value) <=> 0;
    }
};

/// The sequence numbers from `begin` up to, but without, `end`.
struct SeqRange {
    Seq begin;
    Seq end;

    constexpr bool operator==(const SeqRange&) const noexcept = default;
};

/// The options that this stack understands (RFC 9293, 7323 and 2018).
struct TcpHeaderOptions {
    static constexpr std::size_t max_size = 40;
    static constexpr std::size_t max_sack_blocks = 4;
    static constexpr std::uint8_t max_window_scale = 14;

    /// Zero if absent.
    std::uint16_t mss = 0;
    std::optional<std::uint8_t> window_scale;
    bool sack_permitted = false;
    std::uint8_t sack_count = 0;
    std::array<SeqRange, max_sack_blocks> sack_blocks{};

    [[nodiscard]] std::span<const SeqRange> sacks() const noexcept {
        return {sack_blocks.data(), sack_count};
    }

    /// Skips unknown options and stops at a malformed one.
    static TcpHeaderOptions parse(Bytes bytes) noexcept;

    /// Writes either the handshake's options or SACK blocks, and returns the bytes used.
    Bytes emit(std::span<std::byte, max_size> to) const noexcept;
};

/// A TCP segment (RFC 9293, section 3.1).
struct TcpSegment {
    static constexpr std::size_t header_size = 20;

    static constexpr std::uint8_t fin = 0x01;
    static constexpr std::uint8_t syn = 0x02;
    static constexpr std::uint8_t rst = 0x04;
    static constexpr std::uint8_t psh = 0x08;
    static constexpr std::uint8_t ack = 0x10;

    std::uint16_t source_port = 0;
    std::uint16_t destination_port = 0;
    Seq sequence{};
    Seq acknowledgement{};
    std::uint8_t flags = 0;
    std::uint16_t window = 0;
    Bytes options{};
    Bytes payload{};

    [[nodiscard]] bool has(unsigned any_of) const noexcept { return (flags & any_of) != 0; }

    /// The sequence space that it takes up.
    [[nodiscard]] std::size_t length() const noexcept {
        return payload.size() + (has(syn) ? 1 : 0) + (has(fin) ? 1 : 0);
    }

    /// Leaves the checksum to `is_intact`, so that the payload can be summed while it is copied.
    static std::optional<TcpSegment> parse(Bytes bytes) noexcept {
        if (bytes.size() < header_size) {
            return std::nullopt;
        }
        const std::byte* at = bytes.data();
        const std::size_t payload_offset = std::size_t{load8(at + 12)} / 16 * 4;
        if (payload_offset < header_size || payload_offset > bytes.size()) {
            return std::nullopt;
        }
        return TcpSegment{.source_port = load16(at),
                          .destination_port = load16(at + 2),
                          .sequence = {load32(at + 4)},
                          .acknowledgement = {load32(at + 8)},
                          .flags = load8(at + 13),
                          .window = load16(at + 14),
                          .options = bytes.subspan(header_size, payload_offset - header_size),
                          .payload = bytes.subspan(payload_offset)};
    }

    /// Checks a segment that was parsed from `packet`.
    [[nodiscard]] bool is_intact(const Ipv4Packet& packet, Sum payload_sum) const noexcept {
        const Sum header = sum_header(packet.payload.first(header_size + options.size()));
        return (packet.header.pseudo_header(packet.payload.size()) + header + payload_sum).is_valid();
    }

    /// Writes the header and options before a payload that is in place already, and returns the whole size.
    [[gnu::always_inline]] std::size_t emit(std::byte* to, const Ipv4Header& ip,
                                            Sum payload_sum) const noexcept {
        const std::size_t payload_offset = header_size + options.size();
        const std::size_t size = payload_offset + payload.size();
        const std::uint32_t ports = std::uint32_t{source_port} << 16U | destination_port;
        const auto control =
            static_cast<std::uint32_t>(payload_offset << 26U | unsigned{flags} << 16U | window);
        Sum total = ip.pseudo_header(size) + payload_sum +
                    Sum{std::uint64_t{ports} + sequence.value + acknowledgement.value + control};
        if (!options.empty()) {
            total = total + copy_and_sum(to + header_size, options);
        }
        store32(to, ports);
        store32(to + 4, sequence.value);
        store32(to + 8, acknowledgement.value);
        store32(to + 12, control);
        store32(to + 16, std::uint32_t{total.checksum()} << 16U);
        return size;
    }
};

} // namespace r2::net::wire
