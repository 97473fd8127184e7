#include <r2/video/canvas.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

namespace r2::video {
namespace {

using Wide = std::int64_t;

/// The values from `first` up to `last`, which is excluded.
struct Interval {
    Wide first = 0;
    Wide last = 0;

    [[nodiscard]] Interval within(Interval other) const noexcept {
        return {std::max(first, other.first), std::min(last, other.last)};
    }

    [[nodiscard]] Interval shifted(Wide distance) const noexcept {
        return {first + distance, last + distance};
    }
    [[nodiscard]] bool empty() const noexcept { return last <= first; }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(last - first); }
};

Interval columns_of(const Rect& area) noexcept {
    return {area.x, area.right()};
}

Interval rows_of(const Rect& area) noexcept {
    return {area.y, area.bottom()};
}

/// How far a circle reaches to each side, `rise` rows from its centre; -1 beyond it.
Wide half_width(Wide radius, Wide rise) noexcept {
    // Adding the radius measures to the pixel's outer half, which avoids single pixels at the four poles.
    const Wide square = radius * radius + radius - rise * rise;
    if (square < 0 || radius < 0) {
        return -1;
    }
    auto root = static_cast<Wide>(std::sqrt(static_cast<double>(square)));
    root -= root * root > square ? 1 : 0;
    return root + ((root + 1) * (root + 1) <= square ? 1 : 0);
}

/// Calls `plot(x, y)` along a line that is no steeper than 45 degrees, for the x that are `visible`.
template <typename Plot>
void trace_flat_line(Point from, Point to, Interval visible, Plot plot) noexcept {
    if (from.x > to.x) {
        std::swap(from, to);
    }
    const Interval columns = visible.within({from.x, Wide{to.x} + 1});
    if (columns.empty()) {
        return;
    }
    const auto run = static_cast<std::uint64_t>(std::max<Wide>(Wide{to.x} - from.x, 1));
    const auto rise = static_cast<std::uint64_t>(std::abs(Wide{to.y} - from.y));
    const Wide step = to.y < from.y ? -1 : 1;

    // Bresenham's algorithm, entered at the first visible column.
    const std::uint64_t skipped = rise * static_cast<std::uint64_t>(columns.first - from.x) + run / 2;
    Wide y = from.y + step * static_cast<Wide>(skipped / run);
    std::uint64_t error = skipped % run;
    for (Wide x = columns.first; x < columns.last; ++x) {
        plot(x, y);
        error += rise;
        if (error >= run) {
            error -= run;
            y += step;
        }
    }
}

/// The column nearest to where the edge crosses row `y`. `upper` must lie above `lower`.
Wide crossing(Point upper, Point lower, Wide y) noexcept {
    const auto run = static_cast<std::uint64_t>(std::abs(Wide{lower.x} - upper.x));
    const auto rise = static_cast<std::uint64_t>(Wide{lower.y} - upper.y);
    const auto distance =
        static_cast<Wide>((run * static_cast<std::uint64_t>(y - upper.y) + rise / 2) / rise);
    return lower.x < upper.x ? upper.x - distance : upper.x + distance;
}

// GCC vectorises a loop over pixels only if it handles them as integers, and has no branch.

std::uint8_t bits_of(ColorIndex pixel) noexcept {
    return pixel;
}

std::uint32_t bits_of(const Rgb& pixel) noexcept {
    return pixel.packed();
}

template <Pixel P>
void fill_run(P* first, std::size_t count, P color) noexcept {
    const auto bits = bits_of(color);
    for (std::size_t index = 0; index < count; ++index) {
        first[index] = P(bits);
    }
}

template <Pixel P>
void copy_except(P transparent, std::span<const P> source, std::span<P> target) noexcept {
    using Bits = decltype(bits_of(transparent));
    const auto blend = [=, hole = bits_of(transparent)](std::size_t index) {
        const Bits top = bits_of(source[index]);
        const auto shows_through = static_cast<Bits>(-static_cast<Bits>(top == hole));
        target[index] = P(static_cast<Bits>(top ^ ((top ^ bits_of(target[index])) & shows_through)));
    };
    const std::less<const P*> before;
    if (before(source.data(), target.data()) && before(target.data(), source.data() + source.size())) {
        for (std::size_t index = source.size(); index-- > 0;) {
            blend(index);
        }
    } else {
        for (std::size_t index = 0; index < source.size(); ++index) {
            blend(index);
        }
    }
}

} // namespace

template <Pixel P>
Canvas<P>::Canvas(Size size, P background)
    : pixels_(static_cast<std::size_t>(Wide{std::max(size.width, 0)} * std::max(size.height, 0)), background),
      size_(size),
      clip_(bounds()) {}

template <Pixel P>
void Canvas<P>::fill(Wide left, Wide top, Wide right, Wide bottom, P color) noexcept {
    const Interval columns = columns_of(clip()).within({left, right});
    const Interval rows = rows_of(clip()).within({top, bottom});
    if (columns.empty() || rows.empty()) {
        return;
    }
    const auto stride = static_cast<std::size_t>(size_.width);
    P* const first = &pixels_[offset(columns.first, rows.first)];
    if (columns.size() == stride) {
        fill_run(first, stride * rows.size(), color);
        return;
    }
    for (std::size_t line = 0; line < rows.size(); ++line) {
        fill_run(first + line * stride, columns.size(), color);
    }
}

template <Pixel P>
void Canvas<P>::fill_rect(const Rect& area, P color) noexcept {
    fill(area.x, area.y, area.right(), area.bottom(), color);
}

template <Pixel P>
void Canvas<P>::draw_rect(const Rect& area, P color) noexcept {
    if (area.empty()) {
        return;
    }
    fill(area.x, area.y, area.right(), Wide{area.y} + 1, color);
    fill(area.x, area.bottom() - 1, area.right(), area.bottom(), color);
    const Interval rows = rows_of(clip()).within(rows_of(area));
    for (Wide y = rows.first; y < rows.last; ++y) {
        plot(area.x, y, color);
        plot(area.right() - 1, y, color);
    }
}

template <Pixel P>
void Canvas<P>::draw_line(Point from, Point to, P color) noexcept {
    if (std::abs(Wide{to.x} - from.x) >= std::abs(Wide{to.y} - from.y)) {
        trace_flat_line(from, to, columns_of(clip()), [&](Wide x, Wide y) { plot(x, y, color); });
    } else {
        trace_flat_line({from.y, from.x}, {to.y, to.x}, rows_of(clip()),
                        [&](Wide y, Wide x) { plot(x, y, color); });
    }
}

template <Pixel P>
void Canvas<P>::fill_circle(Point center, int radius, P color) noexcept {
    const Interval rows = rows_of(clip()).within({Wide{center.y} - radius, Wide{center.y} + radius + 1});
    for (Wide y = rows.first; y < rows.last; ++y) {
        const Wide reach = half_width(radius, y - center.y);
        fill(center.x - reach, y, center.x + reach + 1, y + 1, color);
    }
}

template <Pixel P>
void Canvas<P>::draw_circle(Point center, int radius, P color) noexcept {
    const Interval rows = rows_of(clip()).within({Wide{center.y} - radius, Wide{center.y} + radius + 1});
    for (Wide y = rows.first; y < rows.last; ++y) {
        const Wide rise = std::abs(y - center.y);
        const Wide outer = half_width(radius, rise);
        const Wide inner = std::min(half_width(radius, rise + 1) + 1, outer);
        fill(center.x - outer, y, center.x - inner + 1, y + 1, color);
        fill(center.x + inner, y, center.x + outer + 1, y + 1, color);
    }
}

template <Pixel P>
void Canvas<P>::fill_triangle(Point first, Point second, Point third, P color) noexcept {
    std::array corners{first, second, third};
    std::ranges::sort(corners, {}, &Point::y);
    const auto [top, middle, bottom] = corners;
    if (top.y == bottom.y) {
        const auto [left, right] = std::minmax({first.x, second.x, third.x});
        fill(left, top.y, Wide{right} + 1, Wide{top.y} + 1, color);
        return;
    }
    const Interval rows = rows_of(clip()).within({top.y, Wide{bottom.y} + 1});
    for (Wide y = rows.first; y < rows.last; ++y) {
        const Wide long_edge = crossing(top, bottom, y);
        const bool upper_half = y < middle.y || middle.y == bottom.y;
        const Wide short_edge = upper_half ? crossing(top, middle, y) : crossing(middle, bottom, y);
        fill(std::min(long_edge, short_edge), y, std::max(long_edge, short_edge) + 1, y + 1, color);
    }
}

template <Pixel P>
void Canvas<P>::draw(const Canvas& sprite, Point corner, const SpriteOptions& options) noexcept {
    const Rect wanted = options.source.value_or(sprite.bounds());
    const Rect source = wanted.intersection(sprite.bounds());
    const Wide dx = Wide{corner.x} - wanted.x;
    const Wide dy = Wide{corner.y} - wanted.y;
    const Interval columns = columns_of(source).shifted(dx).within(columns_of(clip()));
    const Interval rows = rows_of(source).shifted(dy).within(rows_of(clip()));
    if (columns.empty()) {
        return;
    }
    for (Wide step = 0; step < rows.last - rows.first; ++step) {
        // When a canvas moves down on itself, the lowest row must go first.
        const Wide y = dy > 0 ? rows.last - 1 - step : rows.first + step;
        const auto from = sprite.pixels().subspan(sprite.offset(columns.first - dx, y - dy), columns.size());
        const auto to = pixels().subspan(offset(columns.first, y), columns.size());
        if (options.transparent) {
            copy_except(*options.transparent, from, to);
        } else {
            std::memmove(to.data(), from.data(), from.size_bytes());
        }
    }
}

template <Pixel P>
void Canvas<P>::draw_text(const Font& font, Point corner, std::string_view text, P color,
                          int scale) noexcept {
    const Wide cell_width = Wide{Font::width} * scale;
    const Wide cell_height = Wide{font.height()} * scale;
    font.lay_out(text, [&](Wide column, Wide line, std::span<const std::uint8_t> glyph) {
        const Wide left = corner.x + column * cell_width;
        Wide top = corner.y + line * cell_height;
        if (columns_of(clip()).within({left, left + cell_width}).empty() ||
            rows_of(clip()).within({top, top + cell_height}).empty()) {
            return;
        }
        for (const std::uint8_t row_bits : glyph) {
            for (unsigned bits = row_bits; bits != 0; bits &= bits - 1) {
                const Wide x = left + Wide{Font::width - 1 - std::countr_zero(bits)} * scale;
                if (scale == 1) {
                    plot(x, top, color);
                } else {
                    fill(x, top, x + scale, top + scale, color);
                }
            }
            top += scale;
        }
    });
}

template class Canvas<ColorIndex>;
template class Canvas<Rgb>;

} // namespace r2::video
