#pragma once

#include <r2/detail/lease.hpp>
#include <r2/video/display.hpp>

#include <optional>
#include <span>

namespace r2::video {

/// The VGA in its 256-colour mode, for as long as this exists.
class Mode13h {
public:
    [[nodiscard]] static Result<Mode13h> enter();

    /// `canvas` must be of `vga_size`.
    void show(const IndexedCanvas& canvas, const Palette& palette) noexcept;

    [[nodiscard]] RgbCanvas capture() const;

private:
    Mode13h(detail::Lease lease, std::span<ColorIndex> memory) noexcept
        : lease_(std::move(lease)), memory_(memory) {}

    void load(const Palette& palette) noexcept;

    detail::Lease lease_;
    std::span<ColorIndex> memory_;
    std::optional<Palette> loaded_;
};

} // namespace r2::video
