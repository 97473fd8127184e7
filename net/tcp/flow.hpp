#pragma once

#include "wire/tcp.hpp"

namespace r2::net::detail {

using wire::Seq;
using wire::SeqRange;
using wire::TcpHeaderOptions;
using wire::TcpSegment;

/// The two ends that identify a connection.
struct Flow {
    Endpoint local;
    Endpoint remote;

    /// The flow of a received segment.
    static Flow of(const wire::Ipv4Header& header, const TcpSegment& segment) noexcept {
        return {{header.destination, segment.destination_port}, {header.source, segment.source_port}};
    }

    /// For a segment to be sent.
    [[nodiscard]] wire::Ipv4Header header() const noexcept {
        return {local.address, remote.address, wire::Protocol::tcp};
    }

    [[nodiscard]] std::uint64_t addresses() const noexcept {
        return std::uint64_t{local.address.value()} << 32U | remote.address.value();
    }

    [[nodiscard]] std::uint64_t ports() const noexcept {
        return std::uint64_t{local.port} << 16U | remote.port;
    }

    bool operator==(const Flow&) const noexcept = default;
};

} // namespace r2::net::detail
