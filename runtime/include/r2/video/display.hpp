#pragma once

#include <r2/result.hpp>
#include <r2/video/canvas.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace r2::video {

enum class Error {
    no_framebuffer = 1,
    needs_text_boot,
    empty_canvas,
    canvas_out_of_reach,
};

[[nodiscard]] std::error_code make_error_code(Error error) noexcept;

/// The size that every path shows without resampling.
inline constexpr Size vga_size{320, 200};

/// A way to the screen.
enum class Path : std::uint8_t {
    /// 320x200 in 256 colours, written straight to VGA memory. The only one after a text boot.
    mode_13h,
    /// The kernel enlarges by a whole factor, and centres. Needs ABI level 3.
    indexed_blit,
    /// The kernel stretches over the whole screen.
    scaled_blit,
    /// 320x200 in 256 colours at the top left of the screen.
    unscaled_blit,
};

[[nodiscard]] std::string_view name_of(Path path) noexcept;

/// The screen, in graphics. Text mode returns when it is destroyed, or when the program ends.
/// Every path shows either kind of canvas at any size, resampled and reduced in colour if it must be.
class Display {
public:
    /// Takes the best path that this kernel has, unless one is given. A program can have one at a time.
    [[nodiscard]] static Result<Display> open(std::optional<Path> path = std::nullopt);

    Display(Display&& other) noexcept;
    Display& operator=(Display&& other) noexcept;
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    [[nodiscard]] Path path() const noexcept;

    /// Of the screen, in pixels.
    [[nodiscard]] Size size() const noexcept;

    /// The colours of indexed canvases, from the next `present` on.
    void set_palette(const Palette& palette) noexcept;

    [[nodiscard]] Result<> present(const IndexedCanvas& canvas);
    [[nodiscard]] Result<> present(const RgbCanvas& canvas);

    /// What the screen shows. Except in mode 13h, this needs ABI level 3.
    [[nodiscard]] Result<RgbCanvas> capture() const;

private:
    class Screen;
    explicit Display(std::unique_ptr<Screen> screen) noexcept;

    std::unique_ptr<Screen> screen_;
};

/// What the framebuffer shows, whoever drew it: at its own size, or scaled to `size`. Needs ABI level 3.
[[nodiscard]] Result<RgbCanvas> capture_screen(std::optional<Size> size = std::nullopt);

} // namespace r2::video

template <>
struct std::is_error_code_enum<r2::video::Error> : std::true_type {};
