#include <r2/task.hpp>
#include <r2/video.hpp>

#include <catch2/catch.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <functional>
#include <random>
#include <string>
#include <vector>

using namespace std::chrono_literals;
using namespace r2::video;

namespace {

/// The rows, each followed by a space, with '.' for colour 0 and a digit for the others.
std::string picture_of(const IndexedCanvas& canvas) {
    std::string text;
    for (int y = 0; y < canvas.height(); ++y) {
        for (const ColorIndex pixel : canvas.row(y)) {
            text += pixel == 0 ? '.' : static_cast<char>('0' + pixel);
        }
        text += ' ';
    }
    return text;
}

IndexedCanvas numbered() {
    IndexedCanvas canvas({3, 3});
    std::ranges::generate(canvas.pixels(), [next = ColorIndex{0}]() mutable { return next++; });
    return canvas;
}

/// Two rows high: the character's code, then its left pixel.
Font code_font() {
    std::array<std::uint8_t, 256> rows{};
    for (std::size_t code = 0; code < 128; ++code) {
        rows.at(2 * code) = static_cast<std::uint8_t>(code);
        rows.at(2 * code + 1) = 0x80;
    }
    return Font::from_bitmap(rows, 2).value();
}

/// Every operation, on three points.
template <Pixel P>
std::vector<std::function<void(Canvas<P>&, Point, Point, Point)>> operations(Point size) {
    const P ink{1};
    const Canvas<P> sprite({9, 7}, ink);
    return {
        [=](auto& canvas, Point a, Point, Point) { canvas.set(a, ink); },
        [=](auto& canvas, Point a, Point, Point) { canvas.fill_rect({a.x, a.y, size.x, size.y}, ink); },
        [=](auto& canvas, Point a, Point, Point) { canvas.draw_rect({a.x, a.y, size.x, size.y}, ink); },
        [=](auto& canvas, Point a, Point b, Point) { canvas.draw_line(a, b, ink); },
        [=](auto& canvas, Point a, Point, Point) { canvas.fill_circle(a, size.x, ink); },
        [=](auto& canvas, Point a, Point, Point) { canvas.draw_circle(a, size.x, ink); },
        [=](auto& canvas, Point a, Point b, Point c) { canvas.fill_triangle(a, b, c, ink); },
        [=](auto& canvas, Point a, Point, Point) {
            canvas.draw(sprite, a, {.source = Rect{size.y, 1, size.x, 9}});
        },
        [=](auto& canvas, Point a, Point, Point) { canvas.draw(sprite, a, {.transparent = P{}}); },
        [=](auto& canvas, Point a, Point, Point) {
            canvas.draw_text(code_font(), a, "ab\nc", ink, size.x / 8);
        },
    };
}

} // namespace

TEST_CASE("shapes have the documented pixels") {
    IndexedCanvas canvas({7, 5});
    SECTION("rectangles") {
        canvas.draw_rect({0, 0, 4, 4}, 1);
        canvas.fill_rect({5, 3, 9, 9}, 2);
        canvas.draw_rect({5, 0, 0, 2}, 3);
        CHECK(picture_of(canvas) == "1111... 1..1... 1..1... 1111.22 .....22 ");
    }
    SECTION("lines") {
        canvas.draw_line({6, 2}, {0, 0}, 1);
        canvas.draw_line({0, 2}, {0, 4}, 2);
        canvas.draw_line({4, 4}, {4, 4}, 3);
        CHECK(picture_of(canvas) == "11..... ..111.. 2....11 2...... 2...3.. ");
    }
    SECTION("circles") {
        canvas.fill_circle({2, 2}, 2, 1);
        canvas.draw_circle({2, 2}, 2, 2);
        canvas.draw_circle({6, 0}, 0, 3);
        canvas.fill_circle({6, 4}, -1, 4);
        CHECK(picture_of(canvas) == ".222..3 21112.. 21112.. 21112.. .222... ");
    }
    SECTION("triangles") {
        canvas.fill_triangle({0, 3}, {3, 0}, {6, 3}, 1);
        canvas.fill_triangle({4, 4}, {1, 4}, {2, 4}, 2);
        CHECK(picture_of(canvas) == "...1... ..111.. .11111. 1111111 .2222.. ");
    }
    SECTION("a line between the farthest points") {
        canvas.draw_line({INT_MIN, INT_MIN}, {INT_MAX, INT_MAX}, 1);
        CHECK(picture_of(canvas) == "1...... .1..... ..1.... ...1... ....1.. ");
    }
}

TEST_CASE("sprites are cut from a sheet, and may be transparent") {
    IndexedCanvas canvas({5, 3}, 9);
    canvas.draw(numbered(), {0, 0}, {.transparent = 4});
    canvas.draw(numbered(), {3, 1}, {.source = Rect{1, 1, 2, 2}});
    CHECK(picture_of(canvas) == ".1299 39545 67878 ");
}

TEST_CASE("a canvas can be drawn on itself in any direction") {
    const Point shift{GENERATE(-1, 0, 1), GENERATE(-1, 0, 1)};
    const IndexedCanvas::SpriteOptions options{.transparent = GENERATE(std::optional<ColorIndex>(), 4)};
    IndexedCanvas scrolled = numbered();
    IndexedCanvas expected = numbered();
    scrolled.draw(scrolled, shift, options);
    expected.draw(numbered(), shift, options);
    CHECK(picture_of(scrolled) == picture_of(expected));
}

TEST_CASE("text has one glyph for each character") {
    const Font font = code_font();
    IndexedCanvas canvas({16, 4});
    canvas.draw_text(font, {0, 0}, "A€\r\nB", 1);
    CHECK(picture_of(canvas) == ".1.....1..111111 1.......1....... .1....1......... 1............... ");
    canvas.clear();
    canvas.draw_text(font, {0, 0}, "A", 1, 2);
    CHECK(picture_of(canvas) == "..11..........11 ..11..........11 11.............. 11.............. ");
    CHECK(font.measure("é\x80\nab\tc") == Size{72, 4});
    CHECK(font.measure("") == Size{});
    CHECK_FALSE(Font::from_bitmap(std::array<std::uint8_t, 255>(), 2));
}

TEST_CASE("outside the canvas there is nothing") {
    IndexedCanvas canvas = numbered();
    CHECK(canvas.get({2, 1}) == 5);
    CHECK_FALSE(canvas.get({3, 1}));
    CHECK(canvas.row(-1).empty());
    CHECK(canvas.row(3).empty());
    CHECK(IndexedCanvas({-4, -4}).size() == Size{});

    const IndexedCanvas taken = std::move(canvas);
    canvas.clear(1);                // NOLINT(bugprone-use-after-move): it must be safe
    CHECK(canvas.size() == Size{}); // NOLINT(bugprone-use-after-move)
}

TEMPLATE_TEST_CASE("clipping only hides pixels", "", ColorIndex, Rgb) {
    constexpr Rect clip{3, 2, 15, 11};
    constexpr int margin = 30;
    std::minstd_rand random(1);
    const auto point = [&] {
        return Point{static_cast<int>(random() % 50) - 14, static_cast<int>(random() % 44) - 14};
    };
    const auto moved = [](Point from) { return Point{from.x + margin, from.y + margin}; };
    for (int round = 0; round < 100; ++round) {
        for (const auto& draw : operations<TestType>(point())) {
            const auto [a, b, c] = std::array{point(), point(), point()};
            Canvas<TestType> clipped({20, 16});
            clipped.set_clip(clip);
            draw(clipped, a, b, c);

            Canvas<TestType> whole({80, 80});
            draw(whole, moved(a), moved(b), moved(c));
            Canvas<TestType> expected({20, 16});
            expected.draw(whole, {clip.x, clip.y},
                          {.source = Rect{clip.x + margin, clip.y + margin, clip.width, clip.height}});
            REQUIRE(std::ranges::equal(clipped.pixels(), expected.pixels()));
        }
    }
}

TEST_CASE("extreme coordinates neither overflow nor leave the clip") {
    constexpr std::array values{INT_MIN, INT_MIN + 1, -1, 0, 2, 1 << 30, INT_MAX - 1, INT_MAX};
    std::minstd_rand random(1);
    const auto point = [&] {
        return Point{values.at(random() % values.size()), values.at(random() % values.size())};
    };
    IndexedCanvas canvas({4, 3});
    canvas.set_clip({1, 1, 2, 1});
    for (int round = 0; round < 1000; ++round) {
        for (const auto& draw : operations<ColorIndex>(point())) {
            draw(canvas, point(), point(), point());
        }
    }
    CHECK(picture_of(canvas) == ".... .11. .... ");
}

TEST_CASE("the default palette holds its nearest colours") {
    CHECK(default_palette()[color::brown] == Rgb(0xaa5500));
    CHECK(default_palette()[nearest_index(Rgb(250, 30, 100))] == Rgb(255, 51, 102));
    CHECK(default_palette().back() == Rgb(238, 238, 238));
}

TEST_CASE("the pacer does not drift, makes up for a short delay and forgets a long one") {
    r2::VirtualTime time;
    const auto after_frames = [](FramePacer& pacer, int count) {
        for (int frame = 0; frame < count; ++frame) {
            pacer.wait();
        }
        return r2::now().time_since_epoch();
    };
    FramePacer pacer(60);
    CHECK(after_frames(pacer, 600) == 10s);
    time.advance(70ms);
    CHECK(after_frames(pacer, 60) == 11s);
    time.advance(5s);
    CHECK(after_frames(pacer, 61) == 17s);
}
