#pragma once

#include <cstdint>

namespace r2::video {

/// `x` grows to the right and `y` downwards.
struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
};

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// It is empty unless both its width and its height are positive.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    /// The first column and row outside. They are wide, so that no rectangle overflows.
    [[nodiscard]] constexpr std::int64_t right() const noexcept { return std::int64_t{x} + width; }
    [[nodiscard]] constexpr std::int64_t bottom() const noexcept { return std::int64_t{y} + height; }

    [[nodiscard]] constexpr bool empty() const noexcept { return width <= 0 || height <= 0; }

    [[nodiscard]] constexpr bool contains(Point point) const noexcept {
        return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
    }

    /// The part that both cover, or `Rect{}`.
    [[nodiscard]] constexpr Rect intersection(const Rect& other) const noexcept {
        const int left = x > other.x ? x : other.x;
        const int top = y > other.y ? y : other.y;
        const std::int64_t columns = (right() < other.right() ? right() : other.right()) - left;
        const std::int64_t rows = (bottom() < other.bottom() ? bottom() : other.bottom()) - top;
        if (columns <= 0 || rows <= 0) {
            return {};
        }
        return {left, top, static_cast<int>(columns), static_cast<int>(rows)};
    }

    bool operator==(const Rect&) const = default;
};

} // namespace r2::video
