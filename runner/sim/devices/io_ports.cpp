#include "sim/devices/io_ports.hpp"

#include "net/host_network.hpp"

namespace r2run::sim {
namespace {

constexpr unsigned vga_status_port = 0x3da;
constexpr std::uint8_t vga_in_retrace = 0x09;

// An RTL8139 where QEMU puts it.
constexpr unsigned card_address_port = 0xc000;
constexpr unsigned card_transmit_config_port = 0xc040;
constexpr std::uint32_t card_transmit_config = 0x74800000;

} // namespace

std::uint32_t IoPorts::read(std::uint16_t port) {
    if (has_card_ && port == card_transmit_config_port) {
        return card_transmit_config;
    }
    std::uint32_t value = 0;
    for (unsigned i = 0; i < sizeof value; ++i) {
        value |= std::uint32_t{read_byte(port + i)} << (8 * i);
    }
    return value;
}

std::uint8_t IoPorts::read_byte(unsigned port) {
    if (port == Dac::data_port) {
        return dac_->read_data();
    }
    if (port == vga_status_port) {
        return vga_status_ ^= vga_in_retrace; // QEMU flips it on every read too.
    }
    if (has_card_ && port - card_address_port < net::guest_mac.size()) {
        return net::guest_mac.at(port - card_address_port);
    }
    return 0xff;
}

} // namespace r2run::sim
