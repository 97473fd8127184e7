#include "socket/addressing.hpp"

#include <array>
#include <tuple>

namespace r2::net::detail {
namespace {

using namespace std::chrono_literals;

constexpr Time look_interval = 250ms;
constexpr std::size_t max_dhcp_reply = 1472;

bool share_subnet(Ipv4Address a, Ipv4Address b, Ipv4Address netmask) {
    return ((a.value() ^ b.value()) & netmask.value()) == 0;
}

void override_with(Ipv4Address& value, Ipv4Address given) {
    if (!given.is_unspecified()) {
        value = given;
    }
}

bool are_well_formed(const StackOptions& options) {
    return (options.address.is_unspecified() || is_host_address(options.address)) &&
           (options.gateway.is_unspecified() || is_host_address(options.gateway)) &&
           (options.netmask.is_unspecified() || is_netmask(options.netmask));
}

} // namespace

Result<> Addressing::start() {
    if (!are_well_formed(*options_)) {
        return fail(Error::invalid_address);
    }
    const InterfaceOptions link = link_->describe();
    Link::Stored stored = link_->stored();
    if (stored.leased && !link.guest) {
        stored = {}; // The driver that renewed this lease has gone.
    }
    apply(stored.settings, stored.gateway_mac);

    if (link.guest) {
        next_look_ = {};
    } else if (settings_.address.is_unspecified() && options_->link != LinkType::loopback) {
        if (link.medium != Medium::ethernet) {
            return fail(Error::no_address);
        }
        auto socket = DatagramSocket::udp(*interface_, dhcp::client_port);
        if (!socket) {
            return fail(socket.error());
        }
        const auto random = static_cast<std::uint32_t>(interface_->random());
        lease_.emplace(std::move(*socket), dhcp::Client(link.mac, random));
    }
    return {};
}

Time Addressing::poll(Time now) {
    if (lease_) {
        return poll_lease(*lease_, now);
    }
    if (now >= next_look_) {
        // A kernel whose settings are locked reports none, which must not end our connections.
        if (const Link::Stored stored = link_->stored(); !stored.settings.address.is_unspecified()) {
            apply(stored.settings, stored.gateway_mac);
        }
        next_look_ = now + look_interval;
    }
    return next_look_;
}

void Addressing::stop() {
    if (!lease_) {
        return;
    }
    if (const auto release = lease_->client.release()) {
        std::ignore = lease_->socket.send(release->to, release->payload); // If lost, the lease runs out.
    }
}

Time Addressing::poll_lease(Lease& lease, Time now) {
    std::array<std::byte, max_dhcp_reply> buffer; // NOLINT(*-member-init): this runs on every poll
    while (const auto reply = lease.socket.receive(buffer)) {
        if (reply->from.port == dhcp::server_port) {
            lease.client.receive(reply->payload, now);
        }
    }
    const auto request = lease.client.poll(now);
    apply(lease.client.settings());
    if (request) {
        std::ignore = lease.socket.send(request->to, request->payload); // The client repeats it.
    }
    return lease.client.deadline();
}

Settings Addressing::complete(Settings found) const noexcept {
    const StackOptions& given = *options_;
    if (!given.address.is_unspecified() && !share_subnet(given.address, found.address, found.netmask)) {
        found = {}; // They describe another network.
    }
    override_with(found.address, given.address);
    if (!given.name_server.is_unspecified()) {
        found.name_servers = {given.name_server};
    }
    if (found.address.is_unspecified()) {
        return {.name_servers = found.name_servers};
    }
    const bool subnet_is_known = !found.netmask.is_unspecified();
    if (!subnet_is_known) {
        found.netmask = default_netmask;
    }
    override_with(found.netmask, given.netmask);
    const Ipv4Address first((found.address.value() & found.netmask.value()) + 1);
    if (!subnet_is_known && found.gateway.is_unspecified() && first != found.address) {
        found.gateway = first;
    }
    override_with(found.gateway, given.gateway);
    return found;
}

void Addressing::apply(const Settings& found, MacAddress gateway_mac) {
    const Settings settings = complete(found);
    if (settings == settings_) {
        return;
    }
    settings_ = settings;
    interface_->set_ipv4({settings.address, settings.netmask, settings.gateway});
    if (!options_->gateway_mac.is_unspecified() || settings.gateway != found.gateway) {
        gateway_mac = options_->gateway_mac;
    }
    if (!gateway_mac.is_unspecified() && !settings.gateway.is_unspecified()) {
        interface_->add_neighbor(settings.gateway, gateway_mac);
    }
    link_->publish(settings, lease_.has_value());
}

} // namespace r2::net::detail
