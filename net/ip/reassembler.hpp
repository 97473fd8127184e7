#pragma once

#include <array>
#include <bitset>
#include <memory>

#include <r2/net/interface.hpp>

#include "wire/ipv4.hpp"

namespace r2::net::detail {

/// The largest IPv4 payload that is sent in fragments or put together from them.
inline constexpr std::size_t max_datagram_size = std::size_t{16} * 1024;

/// Puts fragmented IPv4 packets together, a few at a time.
class Reassembler {
public:
    class Datagram {
    public:
        [[nodiscard]] wire::Ipv4Packet packet() const noexcept { return {header_, {bytes_.data(), size_}}; }

    private:
        friend class Reassembler;

        static constexpr std::size_t unit = wire::Ipv4Header::fragment_unit;

        wire::Ipv4Header header_;
        Time expiry_{};
        /// Zero until the last fragment has come.
        std::size_t size_ = 0;
        /// The length of the start that has no holes.
        std::size_t whole_units_ = 0;
        std::bitset<max_datagram_size / unit> present_;
        std::array<std::byte, max_datagram_size> bytes_;
    };

    /// Returns the datagram if this fragment completes it.
    [[nodiscard]] std::unique_ptr<Datagram> add(const wire::Ipv4Packet& fragment, Time now) noexcept;

    void expire(Time now) noexcept;

    [[nodiscard]] Time next_deadline() const noexcept { return next_deadline_; }

private:
    [[nodiscard]] std::unique_ptr<Datagram>& slot_for(const wire::Ipv4Header& header, Time now) noexcept;

    std::array<std::unique_ptr<Datagram>, 4> slots_;
    Time next_deadline_ = never;
};

} // namespace r2::net::detail
