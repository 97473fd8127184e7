#include "link/kernel_settings.hpp"

#include <optional>
#include <tuple>

#include <r2/detail/exit_hook.hpp>

#include "link/kernel.hpp"

namespace r2::net::kernel {
namespace {

constinit std::optional<abi::NetConfig> original;
constinit r2::detail::ExitHook at_exit{withdraw_settings};

Ipv4Address address_of(const std::array<std::uint8_t, 4>& octets) {
    return {octets[0], octets[1], octets[2], octets[3]};
}

abi::NetConfig read_config() {
    abi::NetConfig config{};
    if (abi::has_net_config()) {
        config = retry_while_busy(abi::net_config_read).value_or(config);
    }
    if (address_of(config.ip).is_unspecified()) {
        config.ip = status().ip;
    }
    return config;
}

/// The stack works without them, so a failure here is not one of the stack's.
void write_config(const abi::NetConfig& config) {
    abi::SysInfo info{};
    info.ip_addr = config.ip;
    std::ignore = retry_while_busy([&] { return abi::sysinfo_set_ip(info); });
    if (abi::has_net_config()) {
        std::ignore = retry_while_busy([&] { return abi::net_config_set(config); });
    }
}

} // namespace

Link::Stored read_settings() noexcept {
    const abi::NetConfig config = read_config();
    return {.settings = {address_of(config.ip),
                         address_of(config.netmask),
                         address_of(config.gateway),
                         {address_of(config.dns)}},
            .gateway_mac = {config.gateway_mac},
            .leased = config.source == abi::NetSource::dhcp || config.source == abi::NetSource::fallback};
}

void publish_settings(const Settings& settings, bool leased) noexcept {
    if (!original) {
        original = read_config();
        at_exit.arm();
    }
    abi::NetConfig config{};
    config.ip = settings.address.octets();
    config.netmask = settings.netmask.octets();
    config.gateway = settings.gateway.octets();
    config.dns = settings.name_servers.front().octets();
    if (config.gateway == original->gateway) {
        config.gateway_mac = original->gateway_mac;
    }
    if (!settings.address.is_unspecified()) {
        config.source = leased ? abi::NetSource::dhcp : abi::NetSource::manual;
    }
    write_config(config);
}

void withdraw_settings() noexcept {
    if (original) {
        write_config(*original);
        original.reset();
        at_exit.disarm();
    }
}

} // namespace r2::net::kernel
