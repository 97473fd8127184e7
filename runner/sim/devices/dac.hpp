#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/devices/picture.hpp"

namespace r2run::sim {

/// The VGA palette: 256 colours of six bits a channel, behind two ports.
class Dac {
public:
    static constexpr std::uint16_t write_index_port = 0x3c8;
    static constexpr std::uint16_t data_port = 0x3c9;

    /// Starts as the BIOS leaves it for text: the 64 EGA colours, then black.
    Dac();

    void write(std::uint16_t port, std::uint8_t value);

    [[nodiscard]] Palette palette() const;

private:
    std::array<std::uint8_t, 768> levels_{};
    std::size_t write_position_ = 0;
};

} // namespace r2run::sim
