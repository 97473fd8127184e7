#pragma once

#include <unistd.h>

#include <algorithm>

#include "sim/calls/call_group.hpp"
#include "sim/devices/font.hpp"
#include "sim/harness.hpp"
#include "standard_streams.hpp"

namespace r2run::sim {

/// The console and the screen.
class VideoCalls : public CallGroup {
public:
    using CallGroup::CallGroup;
    using Indices = std::span<const std::uint8_t>;

    Result<void> print(std::string_view text) override {
        text = text.substr(0, text.find('\0'));
        display().text().print(text);
        const std::string_view output = harness::take_original_text(caller(), system().memory).value_or(text);
        write_stream(STDOUT_FILENO, output);
        system().script->observe(output);
        return {};
    }

    Result<void> clear_screen() override {
        display().text().clear();
        return {};
    }

    Result<Word> kernel_font(std::span<std::uint8_t> buffer) override {
        // The kernel's font is followed by its Unicode table, for which zeros stand in.
        constexpr std::size_t font_file_size = 5070;
        buffer = buffer.first(std::min(buffer.size(), font_file_size));
        std::ranges::fill(buffer, 0);
        std::copy_n(font().begin(), std::min(buffer.size(), font().size()), buffer.begin());
        return buffer.empty() ? 0 : glyph_height;
    }

    Result<void> set_video_mode(abi::VideoMode mode) override { return display().set_mode(mode); }

    Result<void> map_vram(std::uint64_t& address) override {
        if (!std::exchange(caller().view.sees_vram, true)) {
            system().loader.take_page_tables(1);
        }
        address = abi::regions::vram.start;
        return {};
    }

    Result<void> fb_info(abi::FbInfo& info) override {
        info = display().info();
        return {};
    }

    void write_pixel(std::uint16_t x, std::uint16_t y, std::uint32_t colour) override {
        if (x < display().info().width && y < display().info().height) {
            display().draw(x, y, std::as_bytes(std::span(&colour, 1)));
        }
    }

    Result<void> write_vga(Indices pixels, Indices palette) override {
        Picture picture(Display::vga_width, Display::vga_height, std::as_bytes(pixels),
                        palette.empty() ? default_palette() : palette_from(std::as_bytes(palette)));
        for (std::size_t y = 0; y < picture.height; ++y) {
            display().draw(0, y, std::as_bytes(picture.row(y)));
        }
        return {};
    }

    Result<void> blit_scaled(std::span<const std::uint32_t> pixels, std::uint16_t width,
                             std::uint16_t height) override {
        if (!pixels.empty()) {
            display().stretch(std::as_bytes(pixels), width, height);
        }
        return {};
    }

    Result<void> blit_full(UserAddress pixels) override {
        const abi::FbInfo screen = display().info();
        const auto bytes = buffer_at(pixels, sizeof(Colour) * screen.width * screen.height);
        if (!bytes) {
            return fail(bytes.error());
        }
        display().stretch(*bytes, screen.width, screen.height);
        return {};
    }

    Result<bool> blit_indexed_available() override { return display().framebuffer() != nullptr; }
    Result<bool> blit_indexed_has_transactions() override { return true; }
    Result<void> blit_indexed_begin() override { return system().presenter.begin(caller().pid); }

    Result<void> blit_indexed_end() override {
        system().presenter.end(caller().pid);
        return {};
    }

    Result<void> blit_indexed(Indices pixels, Indices palette, std::uint32_t width, std::uint32_t height,
                              std::uint32_t first_row, std::uint32_t rows) override {
        return system().presenter.draw({pixels, palette, width, height, first_row, rows}, false);
    }

    Result<void> blit_indexed_clear(Indices pixels, Indices palette, std::uint32_t width,
                                    std::uint32_t height, std::uint32_t first_row,
                                    std::uint32_t rows) override {
        return system().presenter.draw({pixels, palette, width, height, first_row, rows}, true);
    }

    Result<void> blit_indexed_publish(Indices pixels, Indices palette, std::uint32_t width,
                                      std::uint32_t height, std::uint32_t first_row,
                                      std::uint32_t rows) override {
        return system().presenter.publish(caller().pid, {pixels, palette, width, height, first_row, rows},
                                          system().ticker.uptime());
    }

    Result<void> capture_fb(UserAddress pixels) override {
        const Picture* screen = display().framebuffer();
        if (screen == nullptr) {
            return fail(Error::no_framebuffer);
        }
        const auto source = std::as_bytes(std::span(screen->pixels));
        const auto bytes = buffer_at(pixels, source.size());
        if (!bytes) {
            return fail(bytes.error());
        }
        std::ranges::copy(source, bytes->begin());
        return {};
    }

    Result<void> capture_rgb24(std::span<std::uint8_t> pixels, std::uint16_t width,
                               std::uint16_t height) override {
        abi::FbCaptureInfo unused{};
        return capture_rgb24_if_changed(pixels, width, height, unused);
    }

    Result<void> capture_rgb24_if_changed(std::span<std::uint8_t> pixels, std::uint16_t width,
                                          std::uint16_t height, abi::FbCaptureInfo& info) override {
        return system().presenter.capture(std::as_writable_bytes(pixels), width, height, info,
                                          system().ticker.uptime());
    }

private:
    [[nodiscard]] Display& display() const { return system().display; }
};

} // namespace r2run::sim
