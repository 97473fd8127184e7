#pragma once

#include <r2/video.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <utility>

namespace gfxdemo {

using namespace r2::video;

inline constexpr int width = vga_size.width;
inline constexpr int height = vga_size.height;

/// The plasma uses the palette from here on, which leaves the 16 named colours alone.
inline constexpr int first_shade = 16;

/// One of 0 to `top`, going once round as `turns` goes from 0 to 1.
inline std::uint8_t wave(double turns, int top) {
    return static_cast<std::uint8_t>(std::lround(top * (1 + std::sin(2 * std::numbers::pi * turns)) / 2));
}

inline Palette make_palette() {
    Palette palette = default_palette();
    for (int index = first_shade; index < 256; ++index) {
        const double turns = index / 240.0;
        palette[index] = Rgb(wave(turns, 190), wave(turns + 0.2, 110), 60 + wave(turns + 0.45, 150));
    }
    return palette;
}

/// Three sine waves added up: one along x, one along y, and one along the diagonal.
class Plasma {
public:
    Plasma() {
        for (std::size_t step = 0; step < sine_.size(); ++step) {
            sine_[step] = wave(static_cast<double>(step) / 64, 79);
        }
    }

    [[nodiscard]] std::uint8_t across(int x, int frame) const { return sine(x / 3 + frame); }
    [[nodiscard]] std::uint8_t down(int y, int frame) const { return sine(y / 2 + frame / 2); }
    [[nodiscard]] std::uint8_t diagonal(int sum, int frame) const { return sine(sum / 4 - frame); }

    /// Works each wave out once. What is left for a pixel is adding, which the compiler does 16 at a time.
    void draw(IndexedCanvas& canvas, int frame) const {
        std::array<std::uint8_t, width> columns;
        std::array<std::uint8_t, width + height> diagonals;
        for (int x = 0; x < width; ++x) {
            columns[x] = first_shade + across(x, frame);
        }
        for (int sum = 0; sum < width + height; ++sum) {
            diagonals[sum] = diagonal(sum, frame);
        }
        for (int y = 0; y < height; ++y) {
            const std::span row = canvas.row(y);
            const std::uint8_t shade = down(y, frame);
            for (int x = 0; x < width; ++x) {
                row[x] = columns[x] + diagonals[x + y] + shade;
            }
        }
    }

private:
    [[nodiscard]] std::uint8_t sine(int step) const { return sine_[static_cast<unsigned>(step) % 64]; }

    std::array<std::uint8_t, 64> sine_{};
};

struct Ball {
    static constexpr int radius = 9;

    Point center;
    Point speed;
    ColorIndex color;

    void move() {
        bounce(center.x, speed.x, width);
        bounce(center.y, speed.y, height);
    }

    static void bounce(int& position, int& velocity, int extent) {
        if (position + velocity <= radius || position + velocity >= extent - 1 - radius) {
            velocity = -velocity;
        }
        position += velocity;
    }
};

struct Scene {
    Font font;
    std::string caption;
    Plasma plasma{};
    std::array<Ball, 6> balls{{
        {{40, 60}, {2, 1}, color::light_red},
        {{100, 150}, {-1, 2}, color::light_green},
        {{160, 90}, {3, -2}, color::yellow},
        {{210, 40}, {-2, -1}, color::light_cyan},
        {{260, 130}, {1, 3}, color::light_magenta},
        {{290, 80}, {-3, 1}, color::white},
    }};

    void move() {
        for (Ball& ball : balls) {
            ball.move();
        }
    }

    void draw(IndexedCanvas& canvas, int frame) const {
        plasma.draw(canvas, frame);
        draw_foreground(canvas, frame);
    }

    void draw_foreground(IndexedCanvas& canvas, int frame) const {
        for (const Ball& ball : balls) {
            canvas.fill_circle(ball.center, Ball::radius, ball.color);
        }
        canvas.draw_text(font, {8, 6}, caption, color::white);
        canvas.draw_text(font, {8, height - 22}, "frame " + std::to_string(frame), color::yellow);
        canvas.draw_rect(canvas.bounds(), color::white);
    }
};

} // namespace gfxdemo
