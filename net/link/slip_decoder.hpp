#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace r2::net::detail {

/// Finds the packets in the bytes of a serial line (RFC 1055).
class SlipDecoder {
public:
    static constexpr std::size_t max_packet_size = 1500;

    /// The packet that `byte` ends, valid until the next call; usually none. A packet that is too long or has
    /// a bad escape is dropped whole.
    [[nodiscard]] std::span<const std::byte> take(std::byte byte) noexcept {
        const bool was_escaped = std::exchange(escaped_, false);
        if (byte == end) {
            const std::size_t size = std::exchange(size_, 0);
            const bool was_spoiled = std::exchange(spoiled_, false);
            return std::span(packet_).first(was_spoiled || was_escaped ? 0 : size);
        }
        if (was_escaped) {
            spoiled_ = spoiled_ || (byte != escaped_end && byte != escaped_escape);
            append(byte == escaped_end ? end : escape);
        } else if (byte == escape) {
            escaped_ = true;
        } else {
            append(byte);
        }
        return {};
    }

private:
    static constexpr std::byte end{0xc0};
    static constexpr std::byte escape{0xdb};
    static constexpr std::byte escaped_end{0xdc};
    static constexpr std::byte escaped_escape{0xdd};

    void append(std::byte byte) noexcept {
        if (size_ < packet_.size()) {
            packet_[size_++] = byte;
        } else {
            spoiled_ = true;
        }
    }

    std::array<std::byte, max_packet_size> packet_{};
    std::size_t size_ = 0;
    bool escaped_ = false;
    bool spoiled_ = false;
};

} // namespace r2::net::detail
