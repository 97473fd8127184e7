#pragma once

#include <optional>

#include <r2/net/interface.hpp>

#include "ip/secret.hpp"
#include "tcp/flow.hpp"

namespace r2::net::detail {

/// Initial sequence numbers that remember a SYN, so that the listener need not (RFC 4987, section 3.6).
class SynCookies {
public:
    /// A cookie is good for one to two of these.
    static constexpr Time period = std::chrono::seconds{64};

    SynCookies(const Secret& secret, const Flow& flow, Seq peer_initial, Time now) noexcept
        : secret_(secret),
          flow_(flow),
          peer_initial_(peer_initial),
          epoch_(static_cast<std::uint64_t>(now / period)) {}

    [[nodiscard]] Seq make(const TcpHeaderOptions& options) const noexcept;

    /// The SYN's options, with the MSS rounded down, if `cookie` is ours and recent.
    [[nodiscard]] std::optional<TcpHeaderOptions> check(Seq cookie) const noexcept;

private:
    [[nodiscard]] Seq sign(std::uint32_t packed_options, std::uint64_t epoch) const noexcept;

    const Secret& secret_;
    Flow flow_;
    Seq peer_initial_;
    std::uint64_t epoch_;
};

} // namespace r2::net::detail
