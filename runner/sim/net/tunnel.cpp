#include "sim/net/tunnel.hpp"

#include <algorithm>
#include <bit>

namespace r2run::sim {
namespace {

std::uint32_t as_number(const IpAddress& address) {
    return std::byteswap(std::bit_cast<std::uint32_t>(address));
}

bool is_unicast(const IpAddress& address) {
    return address[0] >= 1 && address[0] <= 223 && address[0] != 127;
}

bool covers(const abi::TunnelRoute& route, const IpAddress& address) {
    const auto mask = static_cast<std::uint32_t>(~std::uint64_t{0} << (32 - route.prefix));
    return (as_number(address) & mask) == as_number(route.network);
}

bool is_valid(const abi::TunnelConfig& config) {
    constexpr decltype(config.reserved) zeros{};
    const auto is_valid_route = [&](const abi::TunnelRoute& route) {
        return route.prefix <= 32 && covers(route, route.network) && route.reserved == zeros;
    };
    return config.port != 0 && config.mtu >= 576 && config.mtu <= Tunnel::largest_mtu &&
           is_unicast(config.local) && config.reserved == zeros && config.count >= 1 &&
           config.count <= config.routes.size() &&
           std::ranges::all_of(std::span(config.routes).first(config.count), is_valid_route);
}

} // namespace

Result<void> Tunnel::attach(std::size_t slot, const abi::TunnelConfig& config) {
    if (owner_.value_or(slot) != slot || !is_valid(config)) {
        return fail(Error::busy);
    }
    owner_ = slot;
    config_ = config;
    return {};
}

Result<void> Tunnel::detach(std::size_t slot) {
    if (owner_.value_or(slot) != slot) {
        return fail(Error::busy);
    }
    owner_.reset();
    probe_.reset();
    return {};
}

Result<void> Tunnel::claim_probe(std::size_t slot, abi::TunnelProbe& probe) {
    if (owner_.value_or(slot) == slot || (probe_ && probe_->holder != slot) || !is_unicast(probe.target) ||
        !routes(probe.target)) {
        return fail(Error::busy);
    }
    probe_ = {.holder = slot, .target = probe.target};
    probe = {.target = probe.target, .local = config_.local, .id = ++probe_id_, .reserved = 0};
    return {};
}

Result<void> Tunnel::release_probe(std::size_t slot) {
    if (!probe_ || probe_->holder != slot) {
        return fail(Error::busy);
    }
    probe_.reset();
    return {};
}

std::optional<std::size_t> Tunnel::takes_received(const Ipv4Packet& packet) const {
    return packet.destination_port(Protocol::udp) == config_.port ? owner_ : std::nullopt;
}

std::optional<std::size_t> Tunnel::takes_sent(const Ipv4Packet& packet) const {
    return packet.header.source_ip == config_.local && routes(packet.header.dest_ip) ? owner_ : std::nullopt;
}

std::optional<std::size_t> Tunnel::awaits(const Ipv4Packet& packet) const {
    if (probe_ && packet.header.source_ip == probe_->target && packet.echo_reply_identifier() == probe_id_) {
        return probe_->holder;
    }
    return std::nullopt;
}

bool Tunnel::may_inject(std::size_t slot, const Ipv4Packet& packet, std::size_t frame_size) const {
    constexpr unsigned fragment_bits = 0x3fff;
    const abi::Ipv4Header& header = packet.header;
    return owner_ == slot && (packet.is(Protocol::tcp) || packet.is(Protocol::icmp)) &&
           (header.flags_fragment_offset & fragment_bits) == 0 && header.total_length <= config_.mtu &&
           ethernet_header_size + header.total_length <= frame_size && header.dest_ip == config_.local &&
           routes(header.source_ip);
}

bool Tunnel::routes(const IpAddress& address) const {
    return address != config_.local &&
           std::ranges::any_of(std::span(config_.routes).first(config_.count),
                               [&](const abi::TunnelRoute& route) { return covers(route, address); });
}

} // namespace r2run::sim
