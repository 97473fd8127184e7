#pragma once

#include <r2/video/canvas.hpp>

#include <cstdint>
#include <optional>

namespace r2::video {

/// The linear framebuffer of a graphics boot.
struct Framebuffer {
    Size size;
    /// 32 bits a pixel, which every call but the indexed blit assumes.
    bool true_color = false;

    /// None after a text boot, when the kernel describes the text buffer as if it were one.
    [[nodiscard]] static std::optional<Framebuffer> find() noexcept;
};

/// Whether the kernel's 16-bit fields can hold the size.
[[nodiscard]] constexpr bool fits_a_call(Size size) noexcept {
    return size.width > 0 && size.height > 0 && size.width <= UINT16_MAX && size.height <= UINT16_MAX;
}

} // namespace r2::video
