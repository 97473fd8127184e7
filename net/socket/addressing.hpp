#pragma once

#include <memory>
#include <optional>

#include <r2/net/datagram_socket.hpp>
#include <r2/net/stack.hpp>

#include "dhcp/client.hpp"

namespace r2::net::detail {

/// Gives an interface its settings and keeps them current: from the options, else the machine's, else by
/// DHCP.
class Addressing {
public:
    Addressing(Link& link, Interface& interface, const StackOptions& options) noexcept
        : link_(&link), interface_(&interface), options_(&options) {}

    /// Fails if the options make no sense, or if no address can ever come.
    [[nodiscard]] Result<> start();

    /// Returns when it is next needed.
    Time poll(Time now);

    /// Gives the lease back.
    void stop();

    [[nodiscard]] const Settings& settings() const noexcept { return settings_; }

private:
    struct Lease {
        DatagramSocket socket;
        dhcp::Client client;
    };

    [[nodiscard]] Settings complete(Settings found) const noexcept;
    void apply(const Settings& found, MacAddress gateway_mac = {});
    Time poll_lease(Lease& lease, Time now);

    Link* link_;
    Interface* interface_;
    const StackOptions* options_;
    Settings settings_;
    std::optional<Lease> lease_;
    Time next_look_ = never; ///< At what the driver has stored.
};

} // namespace r2::net::detail
