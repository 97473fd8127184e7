#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/abi.hpp"
#include "sim/net/frame.hpp"

namespace r2run::sim {

/// Level 3's hook for a program that carries other programs' traffic. Programs are known by their slots.
class Tunnel {
public:
    static constexpr std::size_t largest_mtu = 1420;

    Result<void> attach(std::size_t slot, const abi::TunnelConfig& config);
    Result<void> detach(std::size_t slot);
    Result<void> claim_probe(std::size_t slot, abi::TunnelProbe& probe);
    Result<void> release_probe(std::size_t slot);

    /// Each gives the program that is to get the packet, if the tunnel has a say in that.
    [[nodiscard]] std::optional<std::size_t> takes_received(const Ipv4Packet& packet) const;
    [[nodiscard]] std::optional<std::size_t> takes_sent(const Ipv4Packet& packet) const;
    [[nodiscard]] std::optional<std::size_t> awaits(const Ipv4Packet& packet) const;

    [[nodiscard]] bool may_inject(std::size_t slot, const Ipv4Packet& packet, std::size_t frame_size) const;

private:
    struct Probe {
        std::size_t holder;
        IpAddress target;
    };

    [[nodiscard]] bool routes(const IpAddress& address) const;

    std::optional<std::size_t> owner_;
    abi::TunnelConfig config_{};
    std::optional<Probe> probe_;
    std::uint16_t probe_id_ = 0;
};

} // namespace r2run::sim
