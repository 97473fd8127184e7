#include "sim/devices/dac.hpp"

#include <algorithm>

namespace r2run::sim {

Dac::Dac() {
    // An EGA colour number is the bits rgbRGB, where a capital is worth two thirds.
    for (unsigned colour = 0; colour < 64; ++colour) {
        for (const unsigned bit : {2U, 1U, 0U}) {
            const unsigned thirds = (2 * ((colour >> bit) & 1)) + ((colour >> (bit + 3)) & 1);
            write(data_port, static_cast<std::uint8_t>(21 * thirds));
        }
    }
}

void Dac::write(std::uint16_t port, std::uint8_t value) {
    if (port == write_index_port) {
        write_position_ = std::size_t{3} * value;
    } else if (port == data_port) {
        levels_.at(write_position_++ % levels_.size()) = value & 0x3f;
    }
}

Palette Dac::palette() const {
    std::array<std::byte, 768> triples{};
    // Widened as QEMU does it, so that screenshots of the two back ends agree.
    std::ranges::transform(levels_, triples.begin(), [](unsigned level) {
        return static_cast<std::byte>((level << 2) | (level & 1) * 3);
    });
    return palette_from(triples);
}

} // namespace r2run::sim
