#pragma once

#include <cstdint>

#include "sim/devices/dac.hpp"

namespace r2run::sim {

/// The I/O ports that programs have reason to use: the palette, the retrace flag, and enough of the network
/// card to find it. Any other port ignores writes and reads as all ones, like an empty bus.
class IoPorts {
public:
    IoPorts(Dac& dac, bool has_card) : dac_(&dac), has_card_(has_card) {}

    void write(std::uint16_t port, std::uint8_t value) { dac_->write(port, value); }

    /// Reads four neighbouring ports, as the kernel's 32-bit input does.
    [[nodiscard]] std::uint32_t read(std::uint16_t port);

private:
    [[nodiscard]] std::uint8_t read_byte(unsigned port);

    Dac* dac_;
    bool has_card_;
    std::uint8_t vga_status_ = 0;
};

} // namespace r2run::sim
