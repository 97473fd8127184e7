#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "posix.hpp"
#include "sim/abi.hpp"

/// The little that the kernel knows of Ethernet frames. It shares no code with the stack that it tests.
namespace r2run::sim {

using Frame = std::span<const std::byte>;
using IpAddress = std::array<std::uint8_t, 4>;
using MacAddress = std::array<std::uint8_t, 6>;

inline constexpr std::size_t ethernet_header_size = 14;

enum class Protocol : std::uint8_t { icmp = 1, tcp = 6, udp = 17 };

/// An IPv4 packet, in a frame that outlives it.
struct Ipv4Packet {
    abi::Ipv4Header header;
    std::span<const std::byte> payload; ///< To the end of the frame.

    [[nodiscard]] static std::optional<Ipv4Packet> in(Frame frame);

    [[nodiscard]] bool is(Protocol protocol) const { return Protocol{header.protocol} == protocol; }

    /// Each is empty for a packet of another kind.
    [[nodiscard]] std::optional<std::uint16_t> destination_port(Protocol protocol) const;
    [[nodiscard]] std::optional<std::uint16_t> echo_reply_identifier() const;
};

/// How much of a frame sent_size() looks at.
inline constexpr std::size_t sizing_prefix = 18;

/// The length that the kernel works out for a frame to send; 0 if it drops the frame.
[[nodiscard]] std::size_t sent_size(Frame prefix);

[[nodiscard]] bool is_arp_reply(Frame frame);

/// The address that an ARP request asks about.
[[nodiscard]] std::optional<IpAddress> arp_question(Frame frame);
[[nodiscard]] Bytes arp_answer(Frame request, const MacAddress& mac);

/// Empty unless the frame is an echo request.
[[nodiscard]] std::optional<Bytes> echo_answer(Frame request);

[[nodiscard]] Bytes without_source_mac(Frame frame);

/// The Internet checksum, ready to be stored.
[[nodiscard]] std::array<std::byte, 2> checksum(std::span<const std::byte> bytes);

} // namespace r2run::sim
