#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/abi.hpp"
#include "sim/devices/picture.hpp"

namespace r2run::sim {

/// Level 3's indexed frames, and the captures that read them back.
class Presenter {
public:
    struct Frame {
        std::span<const std::uint8_t> pixels;
        std::span<const std::uint8_t> palette;
        std::size_t width;
        std::size_t height;
        std::size_t first_row;
        std::size_t rows;
    };

    /// The framebuffer is null after a text boot.
    explicit Presenter(Picture* framebuffer) : screen_(framebuffer) {}

    /// Draws at the largest whole scale, centred.
    Result<void> draw(const Frame& frame, bool clear_first);

    Result<void> begin(std::uint64_t pid);
    /// Does nothing unless this process has begun.
    void end(std::uint64_t pid);
    /// Draws, keeps the frame as the snapshot, and ends.
    Result<void> publish(std::uint64_t pid, const Frame& frame, std::chrono::milliseconds now);

    /// Fills in red, green and blue. The snapshot that `info` names is not sent again.
    Result<void> capture(std::span<std::byte> triples, std::size_t width, std::size_t height,
                         abi::FbCaptureInfo& info, std::chrono::milliseconds now) const;

private:
    struct Snapshot {
        Picture picture;
        std::uint64_t id;
        std::chrono::milliseconds time;
    };

    Picture* screen_;
    std::optional<std::uint64_t> presenter_;
    std::optional<Snapshot> snapshot_;
};

} // namespace r2run::sim
