#pragma once

#include <r2/video/color.hpp>
#include <r2/video/font.hpp>
#include <r2/video/geometry.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace r2::video {

template <typename P>
concept Pixel = std::same_as<P, ColorIndex> || std::same_as<P, Rgb>;

/// An image to draw on, which also serves as a sprite.
///
/// All drawing is clipped. Any coordinates are safe, and only the visible part of a shape takes time.
template <Pixel P>
class Canvas {
public:
    /// How `draw` copies a sprite.
    struct SpriteOptions {
        /// The part to copy, such as one cell of a sheet. By default, all of it.
        std::optional<Rect> source = std::nullopt;
        /// The colour that is left out.
        std::optional<P> transparent = std::nullopt;
    };

    /// A size that is not positive gives an empty canvas.
    explicit Canvas(Size size, P background = {});

    [[nodiscard]] int width() const noexcept { return size().width; }
    [[nodiscard]] int height() const noexcept { return size().height; }
    [[nodiscard]] Size size() const noexcept { return pixels_.empty() ? Size() : size_; }
    [[nodiscard]] Rect bounds() const noexcept { return {0, 0, width(), height()}; }

    /// Every pixel, row after row, with no gaps and no clipping.
    [[nodiscard]] std::span<P> pixels() noexcept { return pixels_; }
    [[nodiscard]] std::span<const P> pixels() const noexcept { return pixels_; }

    /// One row, with no clipping. It is empty if the canvas has no such row.
    [[nodiscard]] std::span<P> row(int y) noexcept { return row_of(pixels(), y); }
    [[nodiscard]] std::span<const P> row(int y) const noexcept { return row_of(pixels(), y); }

    /// Confines drawing to `area`, until `set_clip(bounds())`.
    void set_clip(const Rect& area) noexcept { clip_ = area.intersection(bounds()); }
    [[nodiscard]] Rect clip() const noexcept { return pixels_.empty() ? Rect() : clip_; }

    /// None outside the canvas.
    [[nodiscard]] std::optional<P> get(Point point) const noexcept {
        return bounds().contains(point) ? std::optional(pixels_[offset(point.x, point.y)]) : std::nullopt;
    }

    void set(Point point, P color) noexcept { plot(point.x, point.y, color); }

    void clear(P color = {}) noexcept { fill_rect(clip(), color); }
    void fill_rect(const Rect& area, P color) noexcept;
    /// The outermost pixels of `area`.
    void draw_rect(const Rect& area, P color) noexcept;
    /// Both ends are included.
    void draw_line(Point from, Point to, P color) noexcept;
    /// It is `2 * radius + 1` pixels across.
    void fill_circle(Point center, int radius, P color) noexcept;
    void draw_circle(Point center, int radius, P color) noexcept;
    void fill_triangle(Point first, Point second, Point third, P color) noexcept;

    /// Copies `sprite` with its top left at `corner`. It may be this canvas, which scrolls it.
    void draw(const Canvas& sprite, Point corner, const SpriteOptions& options = {}) noexcept;

    /// Draws UTF-8 text with its top left at `corner`, each font pixel `scale` pixels wide.
    void draw_text(const Font& font, Point corner, std::string_view text, P color, int scale = 1) noexcept;

private:
    using Wide = std::int64_t;

    [[nodiscard]] std::size_t offset(Wide x, Wide y) const noexcept {
        return static_cast<std::size_t>(y * size_.width + x);
    }

    template <typename Span>
    [[nodiscard]] Span row_of(Span all, int y) const noexcept {
        return y >= 0 && y < height() ? all.subspan(offset(0, y), static_cast<std::size_t>(width())) : Span();
    }

    void plot(Wide x, Wide y, P color) noexcept {
        const Rect area = clip();
        if (x >= area.x && x < area.right() && y >= area.y && y < area.bottom()) {
            pixels_[offset(x, y)] = color;
        }
    }

    /// Fills columns `left` to `right` and rows `top` to `bottom`, the last ones excluded.
    void fill(Wide left, Wide top, Wide right, Wide bottom, P color) noexcept;

    std::vector<P> pixels_;
    Size size_;
    Rect clip_;
};

using IndexedCanvas = Canvas<ColorIndex>;
using RgbCanvas = Canvas<Rgb>;

extern template class Canvas<ColorIndex>;
extern template class Canvas<Rgb>;

} // namespace r2::video
