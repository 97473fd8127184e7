#include "sim/devices/presenter.hpp"

#include <algorithm>
#include <utility>

namespace r2run::sim {

Result<void> Presenter::draw(const Frame& frame, bool clear_first) {
    if (screen_ == nullptr) {
        return fail(Error::no_framebuffer);
    }
    if (frame.width == 0 || frame.height == 0 || frame.width > screen_->width ||
        frame.height > screen_->height) {
        return fail(Error::invalid_input);
    }
    if (clear_first) {
        std::ranges::fill(screen_->pixels, Colour{});
    }

    const Palette palette = palette_from(std::as_bytes(frame.palette));
    const std::size_t scale = std::min(screen_->width / frame.width, screen_->height / frame.height);
    const std::size_t left = (screen_->width - (scale * frame.width)) / 2;
    const std::size_t top = (screen_->height - (scale * frame.height)) / 2;
    for (std::size_t y = frame.first_row; y < std::min(frame.height, frame.first_row + frame.rows); ++y) {
        const auto line = screen_->row(top + (y * scale)).subspan(left, scale * frame.width);
        auto out = line.begin();
        for (const std::uint8_t index : frame.pixels.subspan(y * frame.width, frame.width)) {
            out = std::fill_n(out, scale, palette.at(index));
        }
        for (std::size_t copy = 1; copy < scale; ++copy) {
            std::ranges::copy(line, screen_->row(top + (y * scale) + copy).subspan(left).begin());
        }
    }
    return {};
}

Result<void> Presenter::begin(std::uint64_t pid) {
    if (presenter_.value_or(pid) != pid) {
        return fail(Error::busy);
    }
    presenter_ = pid;
    return {};
}

void Presenter::end(std::uint64_t pid) {
    if (presenter_ == pid) {
        presenter_.reset();
    }
}

Result<void> Presenter::publish(std::uint64_t pid, const Frame& frame, std::chrono::milliseconds now) {
    if (presenter_ != pid) {
        return fail(Error::invalid_input);
    }
    end(pid);
    const auto drawn = draw(frame, false);
    if (drawn) {
        snapshot_ = {.picture = {frame.width, frame.height, std::as_bytes(frame.pixels),
                                 palette_from(std::as_bytes(frame.palette))},
                     .id = snapshot_ ? snapshot_->id + 1 : 1,
                     .time = now};
    }
    return drawn;
}

Result<void> Presenter::capture(std::span<std::byte> triples, std::size_t width, std::size_t height,
                                abi::FbCaptureInfo& info, std::chrono::milliseconds now) const {
    if (screen_ == nullptr) {
        return fail(Error::no_framebuffer);
    }
    if (triples.empty()) {
        return fail(Error::invalid_input);
    }
    if (snapshot_ && width == abi::snapshot_width && height == abi::snapshot_height) {
        const std::uint64_t held = std::exchange(info.frame_id, snapshot_->id);
        info.timestamp_ms = static_cast<std::uint64_t>(snapshot_->time.count());
        info.flags = abi::capture_from_snapshot;
        if (held == snapshot_->id) {
            return fail(Error::unchanged);
        }
        snapshot_->picture.to_rgb24(width, height, triples);
        return {};
    }
    if (presenter_) {
        return fail(Error::busy);
    }
    info = {};
    info.timestamp_ms = static_cast<std::uint64_t>(now.count());
    screen_->to_rgb24(width, height, triples);
    return {};
}

} // namespace r2run::sim
