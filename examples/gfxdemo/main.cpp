// Draws a plasma and bouncing balls as fast as it can, then prints the frame rate. Escape quits.

#include "scene.hpp"

#include <r2/input.hpp>
#include <r2/print.hpp>

#include <charconv>
#include <map>
#include <span>
#include <string_view>

using namespace std::chrono_literals;
using namespace r2::video;

namespace {

struct Settings {
    std::chrono::seconds duration = 15s;
    std::optional<Path> path;
};

std::optional<Settings> parse(std::span<char*> arguments) {
    const std::map<std::string_view, std::optional<Path>> paths{
        {"auto", std::nullopt},      {"vga", Path::mode_13h},         {"fb", Path::unscaled_blit},
        {"blit", Path::scaled_blit}, {"indexed", Path::indexed_blit},
    };
    Settings settings;
    for (const std::string_view word : arguments) {
        int seconds = 0;
        if (paths.contains(word)) {
            settings.path = paths.at(word);
        } else if (std::from_chars(word.begin(), word.end(), seconds).ptr == word.end() && seconds > 0) {
            settings.duration = std::chrono::seconds(seconds);
        } else {
            return std::nullopt;
        }
    }
    return settings;
}

/// Gives the line to print once text mode is back.
r2::Result<std::string> show(const Settings& settings) {
    auto font = Font::kernel();
    if (!font) {
        return r2::fail(font.error());
    }
    auto keyboard = r2::input::Keyboard::open();
    if (!keyboard) {
        return r2::fail(keyboard.error());
    }
    auto display = Display::open(settings.path);
    if (!display) {
        return r2::fail(display.error());
    }
    display->set_palette(gfxdemo::make_palette());

    const std::string_view path = name_of(display->path());
    gfxdemo::Scene scene{.font = *font, .caption = fmt::format("C++ on r2: {}", path)};
    IndexedCanvas canvas(vga_size);
    const auto start = r2::Clock::now();
    int frames = 0;
    while (r2::Clock::now() - start < settings.duration) {
        scene.move();
        scene.draw(canvas, ++frames);
        if (const auto shown = display->present(canvas); !shown) {
            return r2::fail(shown.error());
        }
        if (const auto event = keyboard->poll(); event && event->key == r2::input::Key::escape) {
            break;
        }
    }
    const auto elapsed = std::max(r2::Clock::now() - start, 1ms);
    return fmt::format("{}: {} frames in {} ms, {} fps", path, frames, elapsed.count(),
                       frames * 1s / elapsed);
}

} // namespace

int main(int argc, char** argv) {
    const auto settings = parse(std::span(argv, argc).subspan(std::min(argc, 1)));
    if (!settings) {
        r2::println("usage: gfxdemo [SECONDS] [auto|vga|fb|blit|indexed]");
        return 2;
    }
    const auto report = show(*settings);
    if (!report) {
        r2::println("gfxdemo: {}", report.error());
        return 1;
    }
    r2::println("{}", *report);
}
