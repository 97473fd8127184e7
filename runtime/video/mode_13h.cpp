#include "mode_13h.hpp"

#include "../core/try.hpp"

#include <r2/abi.hpp>
#include <r2/console.hpp>
#include <r2/detail/harness.hpp>
#include <r2/io.hpp>

#include <algorithm>
#include <cstring>

namespace r2::video {
namespace {

constinit detail::Device vga{[] {
    detail::harness_keep_picture();
    (void)abi::set_video_mode(abi::VideoMode::text);
}};

} // namespace

Result<Mode13h> Mode13h::enter() {
    const auto address = R2_TRY(abi::map_vram());
    console::flush();
    R2_TRY(abi::set_video_mode(abi::VideoMode::indexed_320x200));
    const std::span memory(reinterpret_cast<ColorIndex*>(address),
                           std::size_t{vga_size.width} * vga_size.height);
    // It still holds the text screen and its font.
    std::ranges::fill(memory, color::black);
    return Mode13h(detail::Lease(vga), memory);
}

void Mode13h::show(const IndexedCanvas& canvas, const Palette& palette) noexcept {
    load(palette);
    std::memcpy(memory_.data(), canvas.pixels().data(), memory_.size());
}

/// Each port write is a syscall, so only the entries that have changed are sent.
void Mode13h::load(const Palette& palette) noexcept {
    constexpr io::Port dac_index{0x3c8};
    constexpr io::Port dac_data{0x3c9};

    if (loaded_ && std::memcmp(loaded_->data(), palette.data(), sizeof palette) == 0) {
        return;
    }
    bool dac_is_here = false;
    for (std::size_t index = 0; index < palette.size(); ++index) {
        const Rgb entry = palette[index];
        const bool changed = !loaded_ || (*loaded_)[index] != entry;
        if (changed && !dac_is_here) {
            io::write_port(dac_index, static_cast<std::uint8_t>(index));
        }
        if (changed) {
            // The DAC has six bits a channel, and steps to the next entry by itself.
            for (const std::uint8_t channel : {entry.red(), entry.green(), entry.blue()}) {
                io::write_port(dac_data, channel >> 2U);
            }
        }
        dac_is_here = changed;
    }
    loaded_ = palette;
}

RgbCanvas Mode13h::capture() const {
    RgbCanvas picture(vga_size);
    if (loaded_) {
        const Palette& palette = *loaded_;
        std::ranges::transform(memory_, picture.pixels().begin(),
                               [&](ColorIndex index) { return palette[index]; });
    }
    return picture;
}

} // namespace r2::video
