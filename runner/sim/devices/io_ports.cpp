#include "sim/devices/io_ports.hpp"

#include "net/host_network.hpp"
#include "sim/abi.hpp"

namespace r2run::sim {

std::uint32_t IoPorts::read(std::uint16_t port) const {
    // An RTL8139, where QEMU puts it.
    constexpr std::uint16_t mac_port = 0xc000;
    constexpr std::uint16_t transmit_config_port = 0xc040;
    constexpr std::uint32_t transmit_config = 0x74800000;

    if (has_card_ && port == mac_port) {
        return peek<std::uint32_t>(std::as_bytes(std::span(net::guest_mac)));
    }
    return has_card_ && port == transmit_config_port ? transmit_config : ~std::uint32_t{0};
}

} // namespace r2run::sim
