// Shows what test_video_programs.py looks for. Arguments: a scenario, then perhaps a path's number.

#include <r2/input.hpp>
#include <r2/print.hpp>
#include <r2/video.hpp>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

using namespace r2::video;

namespace {

constexpr std::array<Rgb, 4> quarter_colors{Rgb(0xff0000), Rgb(0x00ff00), Rgb(0x0000ff), Rgb(0xffff00)};

template <Pixel P>
Canvas<P> quarters(Size size, const std::array<P, 4>& colors) {
    Canvas<P> canvas(size);
    for (int index = 0; index < 4; ++index) {
        const Size half{size.width / 2, size.height / 2};
        canvas.fill_rect({index % 2 * half.width, index / 2 * half.height, half.width, half.height},
                         colors.at(index));
    }
    return canvas;
}

/// The second palette differs in scattered entries, as only those are sent to the VGA.
r2::Result<> show_indexed(Display& display, Size size) {
    constexpr std::array<ColorIndex, 4> indices{0, 100, 101, 255};
    const IndexedCanvas canvas = quarters(size, indices);
    if (auto shown = display.present(canvas); !shown) {
        return shown;
    }
    Palette palette = default_palette();
    for (std::size_t quarter = 0; quarter < indices.size(); ++quarter) {
        palette.at(indices.at(quarter)) = quarter_colors.at(quarter);
    }
    display.set_palette(palette);
    return display.present(canvas);
}

r2::Result<> print_capture(const r2::Result<RgbCanvas>& picture, std::string& log) {
    if (!picture) {
        return r2::fail(picture.error());
    }
    const Point in_last_quarter{picture->width() * 5 / 8, picture->height() * 5 / 8};
    log += fmt::format("{}x{}={:06x} ", picture->width(), picture->height(),
                       picture->get(in_last_quarter)->packed());
    return {};
}

r2::Result<> perform(std::string_view scenario, std::optional<Path> path, std::string& log) {
    auto display = Display::open(path);
    if (!display) {
        return r2::fail(display.error());
    }
    if (Display::open() || display->present(IndexedCanvas(Size()))) {
        throw std::logic_error("a second display or an empty canvas was accepted");
    }
    log += fmt::format("{} ", name_of(display->path()));
    if (scenario == "rgb" || scenario == "rgb-huge") {
        return display->present(
            quarters(scenario == "rgb" ? Size{200, 120} : Size{1000, 700}, quarter_colors));
    }
    const Size size = scenario == "wide" ? Size{2000, 100} : scenario == "tiny" ? Size{6, 2} : vga_size;
    if (auto shown = show_indexed(*display, size); !shown) {
        return shown;
    }
    if (scenario == "capture") {
        return print_capture(display->capture(), log);
    }
    if (scenario == "thumbnail") {
        return print_capture(capture_screen(Size{64, 48}), log);
    }
    if (scenario == "exit") {
        std::exit(3);
    }
    if (scenario == "abort") {
        std::abort();
    }
    if (scenario == "throw") {
        throw std::runtime_error("uncaught");
    }
    return {};
}

} // namespace

int main(int argc, char** argv) {
    std::string log;
    const auto path = argc > 2 ? std::optional(static_cast<Path>(argv[2][0] - '0')) : std::nullopt;
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    auto keyboard = r2::input::Keyboard::open().value();
    const auto result = perform(scenario, path, log);
    r2::println("{}{}", log, result ? "ok" : result.error().message());
    if (scenario == "linger") {
        keyboard.read();
    }
    return result ? 0 : 1;
}
