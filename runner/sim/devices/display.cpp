#include "sim/devices/display.hpp"

#include <algorithm>
#include <vector>

#include "text.hpp"

namespace r2run::sim {

using abi::VideoMode;

namespace {

/// Writes to the planes cannot be told apart, since the program makes them natively.
void refuse_planar(VideoMode mode) {
    if (mode == VideoMode::planar_320x200 || mode == VideoMode::planar_640x480) {
        refuse("the simulator cannot take a screenshot of a planar video mode; use --kernel");
    }
}

} // namespace

Display::Display(const Profile& profile, bool graphics_boot, std::span<const std::byte> vram)
    : text_(profile.interprets_escapes), vram_(vram) {
    if (graphics_boot) {
        framebuffer_.emplace(1024, 768);
    }
}

abi::FbInfo Display::info() const {
    const std::size_t width = framebuffer_ ? framebuffer_->width : TextScreen::columns;
    const std::size_t pixel_size = framebuffer_ ? sizeof(Colour) : sizeof(TextScreen::Cell);
    return {.width = static_cast<std::uint32_t>(width),
            .height = static_cast<std::uint32_t>(framebuffer_ ? framebuffer_->height : TextScreen::rows),
            .pitch = static_cast<std::uint32_t>(width * pixel_size),
            .bpp = static_cast<std::uint32_t>(8 * pixel_size)};
}

Result<void> Display::set_mode(VideoMode mode) {
    if (abi::name_of(mode).empty()) {
        return fail(Error::invalid_input);
    }
    if (mode == VideoMode::text) {
        if (mode_ == VideoMode::indexed_320x200) {
            last_frame_ = screen();
        }
        text_.clear();
    }
    if (!framebuffer_) {
        mode_ = mode;
        last_graphics_mode_ = mode == VideoMode::text ? last_graphics_mode_ : mode;
    }
    return {};
}

void Display::draw(std::size_t x, std::size_t y, std::span<const std::byte> pixels) {
    auto memory = framebuffer_ ? std::as_writable_bytes(std::span(framebuffer_->pixels)) : text_.memory();
    memory = memory.subspan(std::min(memory.size(), (y * info().pitch) + (x * sizeof(Colour))));
    std::ranges::copy(pixels.first(std::min(pixels.size(), memory.size())), memory.begin());
}

void Display::stretch(std::span<const std::byte> pixels, std::size_t width, std::size_t height) {
    const std::size_t columns = info().width;
    const std::size_t rows = info().height;
    std::vector<std::size_t> offsets(columns);
    for (std::size_t x = 0; x < columns; ++x) {
        offsets[x] = x * width / columns * sizeof(Colour);
    }

    std::vector<Colour> line(columns);
    for (std::size_t y = 0; y < rows; ++y) {
        const std::size_t source_y = y * height / rows;
        if (y == 0 || source_y != (y - 1) * height / rows) {
            const auto source = pixels.subspan(source_y * width * sizeof(Colour));
            std::ranges::transform(offsets, line.begin(),
                                   [&](std::size_t offset) { return peek<Colour>(source, offset); });
        }
        draw(0, y, std::as_bytes(std::span(line)));
    }
}

Picture Display::screen() const {
    if (framebuffer_) {
        return *framebuffer_;
    }
    refuse_planar(mode_);
    return mode_ == VideoMode::text ? text_.picture() : Picture(vga_width, vga_height, vram_, dac_.palette());
}

Picture Display::final_screen() const {
    refuse_planar(last_graphics_mode_);
    return mode_ == VideoMode::text && last_frame_ ? *last_frame_ : screen();
}

} // namespace r2run::sim
