// Runs each piece of work in short turns, and reports after each how often it ran. bench.py times the lines.

#include "../../examples/gfxdemo/scene.hpp"

#include <r2/abi.hpp>
#include <r2/clock.hpp>
#include <r2/input.hpp>
#include <r2/print.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

using namespace std::chrono_literals;
using namespace r2::video;

namespace {

struct Work {
    std::string name;
    std::function<void()> step;
    /// Steps between two looks at the clock.
    int batch = 1;
};

void take_turns(const std::vector<Work>& all, int rounds, r2::Clock::duration turn) {
    r2::println("start 0");
    for (int round = 0; round < rounds; ++round) {
        for (const Work& work : all) {
            int steps = 0;
            for (const auto end = r2::Clock::now() + turn; r2::Clock::now() < end; steps += work.batch) {
                for (int step = 0; step < work.batch; ++step) {
                    work.step();
                }
            }
            r2::println("{} {}", work.name, steps);
        }
    }
}

/// The scene as one would first write it: every pixel worked out and set by itself.
void draw_per_pixel(const gfxdemo::Scene& scene, IndexedCanvas& canvas, int frame) {
    const gfxdemo::Plasma& plasma = scene.plasma;
    ColorIndex* const pixels = canvas.pixels().data();
    for (int y = 0; y < gfxdemo::height; ++y) {
        for (int x = 0; x < gfxdemo::width; ++x) {
            pixels[y * gfxdemo::width + x] = gfxdemo::first_shade + plasma.across(x, frame) +
                                             plasma.down(y, frame) + plasma.diagonal(x + y, frame);
        }
    }
    scene.draw_foreground(canvas, frame);
}

void frames() {
    auto keyboard = r2::input::Keyboard::open().value();
    auto display = Display::open().value();
    display.set_palette(gfxdemo::make_palette());
    gfxdemo::Scene scene{.font = Font::kernel().value(), .caption = "C++ on r2: benchmark"};
    IndexedCanvas canvas(vga_size);
    int frame = 0;
    const auto finish_frame = [&] {
        display.present(canvas).value();
        keyboard.poll();
        scene.move();
    };
    const std::vector<std::uint32_t> bare(canvas.pixels().size(), 0x336699);

    const Work demo{"gfxdemo", [&] { scene.draw(canvas, ++frame), finish_frame(); }};
    const Work per_pixel{"peer", [&] { draw_per_pixel(scene, canvas, ++frame), finish_frame(); }};
    const Work bare_blit{"peer",
                         [&] { r2::abi::blit_scaled(bare, vga_size.width, vga_size.height).value(); }};
    take_turns({demo, display.path() == Path::mode_13h ? per_pixel : bare_blit}, 8, 300ms);
}

/// Each operation covers the canvas, or crosses it.
void add_operations(std::vector<Work>& all, std::string_view label, IndexedCanvas& canvas, const Font& font) {
    const auto add = [&](std::string_view name, std::function<void()> step) {
        all.push_back({fmt::format("{}:{}", name, label), std::move(step), 20});
    };
    const ColorIndex ink = color::light_gray;
    const int side = canvas.width();
    std::string page;
    for (int line = 0; line < side / font.height(); ++line) {
        page += std::string(side / Font::width, 'g') + '\n';
    }
    add("rectangle", [=, &canvas] { canvas.fill_rect({1, 1, side, side}, ink); });
    add("circle", [=, &canvas] { canvas.fill_circle({side / 2, side / 2}, side / 2, ink); });
    add("triangle", [=, &canvas] { canvas.fill_triangle({0, 0}, {side, side / 2}, {0, side}, ink); });
    add("line", [=, &canvas] { canvas.draw_line({-1'000'000, -999'999}, {1'000'000, 999'999}, ink); });
    add("sprite", [=, &canvas, sprite = canvas] { canvas.draw(sprite, {}, {.transparent = ink}); });
    add("text", [=, &canvas, &font] { canvas.draw_text(font, {}, page, ink); });
}

void operations() {
    const Font font = Font::kernel().value();
    IndexedCanvas small({128, 128});
    IndexedCanvas large({400, 400});
    std::vector<Work> all;
    add_operations(all, "128", small, font);
    add_operations(all, "400", large, font);
    take_turns(all, 4, 50ms);
}

} // namespace

int main(int argc, char** argv) {
    argc > 1 && std::string_view(argv[1]) == "operations" ? operations() : frames();
}
