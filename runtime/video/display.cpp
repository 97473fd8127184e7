#include "convert.hpp"
#include "framebuffer.hpp"
#include "mode_13h.hpp"

#include "../core/try.hpp"

#include <r2/abi.hpp>
#include <r2/video/display.hpp>

#include <algorithm>
#include <array>
#include <functional>

namespace r2::video {
namespace {

// The framebuffer has no other mode to return to.
constinit detail::Device screen_device{[] {}};

ErrorDescription describe(Error error) {
    switch (error) {
    case Error::no_framebuffer:
        return {"this needs a framebuffer of 32 bits a pixel: boot the graphics kernel",
                std::errc::no_such_device};
    case Error::needs_text_boot:
        return {"mode 13h is not shown after a graphics boot", std::errc::no_such_device};
    case Error::empty_canvas: return {"the canvas has no pixels", std::errc::invalid_argument};
    case Error::canvas_out_of_reach:
        return {"this kernel shows only pictures that fit in the program's own 2 MiB",
                std::errc::not_enough_memory};
    }
    return {};
}

bool has_indexed_blit() noexcept {
    return abi::has_indexed_blit() && abi::blit_indexed_available().value_or(false);
}

Path best_path(const std::optional<Framebuffer>& framebuffer) noexcept {
    if (!framebuffer) {
        return Path::mode_13h;
    }
    return has_indexed_blit() ? Path::indexed_blit : Path::scaled_blit;
}

Result<> check_available(Path path, const std::optional<Framebuffer>& framebuffer) noexcept {
    if (path == Path::mode_13h) {
        return framebuffer ? fail(Error::needs_text_boot) : Result<>();
    }
    if (path == Path::indexed_blit && !abi::has_indexed_blit()) {
        return fail(abi::Error::invalid_syscall);
    }
    const bool usable =
        framebuffer && (path == Path::indexed_blit ? has_indexed_blit() : framebuffer->true_color);
    return usable ? Result<>() : fail(Error::no_framebuffer);
}

std::array<std::uint8_t, 3 * Palette().size()> as_triples(const Palette& palette) noexcept {
    std::array<std::uint8_t, 3 * Palette().size()> triples{};
    for (std::size_t index = 0; index < palette.size(); ++index) {
        triples[3 * index] = palette[index].red();
        triples[3 * index + 1] = palette[index].green();
        triples[3 * index + 2] = palette[index].blue();
    }
    return triples;
}

template <Pixel P>
bool within_reach(const Canvas<P>& canvas) noexcept {
    return abi::accepts(canvas.pixels().data(), canvas.pixels().size_bytes());
}

} // namespace

class Display::Screen {
public:
    Screen(Path path, const std::optional<Framebuffer>& framebuffer, std::optional<Mode13h> vga) noexcept
        : path_(path), framebuffer_(framebuffer.value_or(Framebuffer{vga_size})), vga_(std::move(vga)) {}

    [[nodiscard]] Path path() const noexcept { return path_; }
    [[nodiscard]] Size size() const noexcept { return framebuffer_.size; }
    void set_palette(const Palette& palette) noexcept { palette_ = palette; }
    [[nodiscard]] Result<RgbCanvas> capture() const { return vga_ ? vga_->capture() : capture_screen(); }

    Result<> present(const IndexedCanvas& canvas) {
        const Size shown = shown_size(canvas.size());
        if (path_ == Path::scaled_blit) {
            return show(convert(canvas, rgb_, shown, [this](ColorIndex index) { return palette_[index]; }));
        }
        return show(shown == canvas.size() ? canvas : convert(canvas, indexed_, shown, std::identity()),
                    palette_);
    }

    Result<> present(const RgbCanvas& canvas) {
        const Size shown = shown_size(canvas.size());
        if (path_ == Path::scaled_blit || (path_ == Path::indexed_blit && framebuffer_.true_color)) {
            return show(shown == canvas.size() ? canvas : convert(canvas, rgb_, shown, std::identity()));
        }
        return show(convert(canvas, indexed_, shown, nearest_index), default_palette());
    }

private:
    /// The size at which a canvas is handed on.
    [[nodiscard]] Size shown_size(Size canvas) const noexcept {
        if (path_ == Path::mode_13h || path_ == Path::unscaled_blit) {
            return vga_size;
        }
        return {std::min(canvas.width, size().width), std::min(canvas.height, size().height)};
    }

    Result<> show(const RgbCanvas& canvas) noexcept {
        if (!within_reach(canvas)) {
            return fail(Error::canvas_out_of_reach);
        }
        centered_size_ = {};
        const std::span words(reinterpret_cast<const std::uint32_t*>(canvas.pixels().data()),
                              canvas.pixels().size());
        if (canvas.size() == size()) {
            return abi::blit_full(words);
        }
        return abi::blit_scaled(words, static_cast<std::uint16_t>(canvas.width()),
                                static_cast<std::uint16_t>(canvas.height()));
    }

    Result<> show(const IndexedCanvas& canvas, const Palette& palette) noexcept {
        if (vga_) {
            vga_->show(canvas, palette);
            return {};
        }
        if (!within_reach(canvas)) {
            return fail(Error::canvas_out_of_reach);
        }
        const auto triples = as_triples(palette);
        if (path_ == Path::unscaled_blit) {
            return abi::write_vga(canvas.pixels().first<std::size_t{vga_size.width} * vga_size.height>(),
                                  triples);
        }
        const auto width = static_cast<std::uint32_t>(canvas.width());
        const auto height = static_cast<std::uint32_t>(canvas.height());
        // The margin around the picture needs clearing only when it changes.
        if (std::exchange(centered_size_, canvas.size()) != canvas.size()) {
            return abi::blit_indexed_clear(canvas.pixels(), triples, width, height, 0, height);
        }
        return abi::blit_indexed(canvas.pixels(), triples, width, height, 0, height);
    }

    detail::Lease lease_{screen_device};
    Path path_;
    Framebuffer framebuffer_;
    std::optional<Mode13h> vga_;
    Palette palette_ = default_palette();
    Size centered_size_;
    // For canvases that the path cannot take as they are.
    IndexedCanvas indexed_{Size()};
    RgbCanvas rgb_{Size()};
};

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.video", describe};
    return category.code(error);
}

std::string_view name_of(Path path) noexcept {
    switch (path) {
    case Path::mode_13h: return "mode 13h";
    case Path::indexed_blit: return "indexed blit";
    case Path::scaled_blit: return "scaled blit";
    case Path::unscaled_blit: return "unscaled blit";
    }
    return "unknown path";
}

Result<Display> Display::open(std::optional<Path> path) {
    if (screen_device.in_use()) {
        return fail(std::errc::device_or_resource_busy);
    }
    const auto framebuffer = Framebuffer::find();
    const Path chosen = path ? *path : best_path(framebuffer);
    R2_TRY(check_available(chosen, framebuffer));
    if (chosen != Path::mode_13h) {
        return Display(std::make_unique<Screen>(chosen, framebuffer, std::nullopt));
    }
    auto vga = R2_TRY(Mode13h::enter());
    return Display(std::make_unique<Screen>(chosen, framebuffer, std::move(vga)));
}

Display::Display(std::unique_ptr<Screen> screen) noexcept : screen_(std::move(screen)) {}
Display::Display(Display&& other) noexcept = default;
Display& Display::operator=(Display&& other) noexcept = default;
Display::~Display() = default;

Path Display::path() const noexcept {
    return screen_->path();
}

Size Display::size() const noexcept {
    return screen_->size();
}

void Display::set_palette(const Palette& palette) noexcept {
    screen_->set_palette(palette);
}

Result<> Display::present(const IndexedCanvas& canvas) {
    return canvas.pixels().empty() ? fail(Error::empty_canvas) : screen_->present(canvas);
}

Result<> Display::present(const RgbCanvas& canvas) {
    return canvas.pixels().empty() ? fail(Error::empty_canvas) : screen_->present(canvas);
}

Result<RgbCanvas> Display::capture() const {
    return screen_->capture();
}

} // namespace r2::video
