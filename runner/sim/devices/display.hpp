#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/abi.hpp"
#include "sim/devices/dac.hpp"
#include "sim/devices/picture.hpp"
#include "sim/devices/text_screen.hpp"
#include "sim/profile.hpp"

namespace r2run::sim {

/// The video card: a text screen and VGA modes after a text boot, a linear framebuffer after a graphics boot.
class Display {
public:
    static constexpr std::size_t vga_width = 320;
    static constexpr std::size_t vga_height = 200;

    Display(const Profile& profile, bool graphics_boot, std::span<const std::byte> vram);

    [[nodiscard]] TextScreen& text() { return text_; }
    [[nodiscard]] Dac& dac() { return dac_; }

    /// Null after a text boot.
    [[nodiscard]] Picture* framebuffer() { return framebuffer_ ? &*framebuffer_ : nullptr; }

    /// A text boot reports the text screen, and the calls that assume 32 bits a pixel then scribble on it.
    [[nodiscard]] abi::FbInfo info() const;

    Result<void> set_mode(abi::VideoMode mode);

    /// Copies pixels into a row of the framebuffer, clipped only by the end of its memory.
    void draw(std::size_t x, std::size_t y, std::span<const std::byte> pixels);

    /// Stretches 32-bit pixels over the whole framebuffer by nearest neighbour.
    void stretch(std::span<const std::byte> pixels, std::size_t width, std::size_t height);

    /// What the monitor shows. Throws std::runtime_error in a planar mode, which is not simulated.
    [[nodiscard]] Picture screen() const;

    /// The same, except that it is the last graphics frame if a program has gone back to text.
    [[nodiscard]] Picture final_screen() const;

private:
    TextScreen text_;
    Dac dac_;
    std::span<const std::byte> vram_;
    std::optional<Picture> framebuffer_;
    abi::VideoMode mode_ = abi::VideoMode::text;
    abi::VideoMode last_graphics_mode_ = abi::VideoMode::text;
    std::optional<Picture> last_frame_; ///< Of mode 13h.
};

} // namespace r2run::sim
