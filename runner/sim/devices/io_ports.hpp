#pragma once

#include <cstdint>

#include "sim/devices/dac.hpp"

namespace r2run::sim {

/// The I/O ports that programs have reason to use: the palette, and enough of the network card to find it.
/// Any other port ignores writes and reads as all ones. So do VGA's under QEMU, as the kernel reads 32 bits.
class IoPorts {
public:
    IoPorts(Dac& dac, bool has_card) : dac_(&dac), has_card_(has_card) {}

    void write(std::uint16_t port, std::uint8_t value) { dac_->write(port, value); }
    [[nodiscard]] std::uint32_t read(std::uint16_t port) const;

private:
    Dac* dac_;
    bool has_card_;
};

} // namespace r2run::sim
