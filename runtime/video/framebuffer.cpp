#include "framebuffer.hpp"

#include "../core/retry.hpp"

#include <r2/abi.hpp>
#include <r2/video/display.hpp>

#include <span>

namespace r2::video {

std::optional<Framebuffer> Framebuffer::find() noexcept {
    // No text mode has as many columns, and no graphics mode fewer.
    const auto info = abi::fb_info();
    if (!info || info->width < static_cast<std::uint32_t>(vga_size.width) ||
        info->height < static_cast<std::uint32_t>(vga_size.height)) {
        return std::nullopt;
    }
    return Framebuffer{{static_cast<int>(info->width), static_cast<int>(info->height)}, info->bpp == 32};
}

Result<RgbCanvas> capture_screen(std::optional<Size> size) {
    if (!(size ? abi::has_scaled_capture() : abi::has_capture())) {
        return fail(abi::Error::invalid_syscall);
    }
    const auto framebuffer = Framebuffer::find();
    if (!framebuffer || !framebuffer->true_color) {
        return fail(Error::no_framebuffer);
    }
    if (size && !fits_a_call(*size)) {
        return fail(std::errc::invalid_argument);
    }
    RgbCanvas picture(size.value_or(framebuffer->size));
    const std::span<Rgb> pixels = picture.pixels();
    const std::span words(reinterpret_cast<std::uint32_t*>(pixels.data()), pixels.size());
    // The three-byte pixels arrive in the canvas itself, since memory may not hold a second copy.
    const std::span bytes(reinterpret_cast<std::uint8_t*>(pixels.data()), 3 * pixels.size());
    // The kernel answers `busy` if the screen changed while it was copying.
    const auto captured = detail::retry_while_locked([&] {
        return size ? abi::capture_rgb24(bytes, static_cast<std::uint16_t>(size->width),
                                         static_cast<std::uint16_t>(size->height))
                    : abi::capture_fb(words);
    });
    if (!captured) {
        return fail(captured.error());
    }
    for (std::size_t index = pixels.size(); index-- > 0;) {
        pixels[index] = size ? Rgb(bytes[3 * index], bytes[3 * index + 1], bytes[3 * index + 2])
                             : Rgb(pixels[index].packed());
    }
    return picture;
}

} // namespace r2::video
