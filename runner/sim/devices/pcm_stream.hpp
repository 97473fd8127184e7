#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace r2run::sim {

/// The sound card's one stream. Nothing is heard, but its ring drains at the real rate.
class PcmStream {
public:
    /// Takes the stream from whoever had it.
    void open(std::uint64_t pid, std::uint32_t sample_rate);
    /// Acts only for the opener.
    void close(std::uint64_t pid);
    void set_paused(bool paused) { paused_ = paused; }

    /// Returns how many of the bytes the ring takes.
    std::size_t write(std::size_t size);
    [[nodiscard]] std::size_t queued() const { return queued_; }

    /// Plays for this long.
    void play(std::chrono::milliseconds time);

private:
    static constexpr std::size_t frame_size = 4;

    std::optional<std::uint64_t> owner_;
    std::uint32_t sample_rate_ = 0;
    bool paused_ = false;
    std::size_t queued_ = 0;
    std::uint64_t milliframes_ = 0; ///< The part of a frame that the last ticks left over.
};

} // namespace r2run::sim
