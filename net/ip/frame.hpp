#pragma once

#include <array>

#include <r2/net/interface.hpp>

#include "ip/byte_ring.hpp"
#include "wire/ethernet.hpp"

namespace r2::net::detail {

inline constexpr std::uint16_t min_mtu = 296;
inline constexpr std::size_t max_mtu = 1500;

/// Room for an IPv4 packet, and in front of it for an Ethernet header.
class Frame {
public:
    [[nodiscard]] std::byte* start() noexcept { return bytes_.data(); }
    [[nodiscard]] std::span<std::byte, max_mtu> packet() noexcept {
        return std::span{bytes_}.last<max_mtu>();
    }

private:
    std::array<std::byte, wire::EthernetHeader::size + max_mtu> bytes_;
};

/// A frame whose route has been found and whose headers are written. It can be sent again with another
/// payload of the same size, as long as nothing else is sent in between.
struct RoutedFrame {
    /// Where it goes: to the link, into a queue of at most `limit` bytes, both ways, or nowhere.
    FrameSink* sink = nullptr;
    Bytes frame{};
    PacketQueue* queue = nullptr;
    Bytes packet{};
    std::size_t limit = 0;

    void send() const noexcept {
        if (sink != nullptr) {
            sink->transmit(frame);
        }
        if (queue != nullptr) {
            queue->push({}, packet, limit);
        }
    }
};

} // namespace r2::net::detail
