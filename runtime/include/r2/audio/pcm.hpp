#pragma once

#include <r2/abi.hpp>
#include <r2/audio/melody.hpp>
#include <r2/detail/lease.hpp>
#include <r2/task/task.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace r2::audio {

using abi::SampleRate;

struct StereoSample {
    std::int16_t left = 0;
    std::int16_t right = 0;
};

/// The machine's one stream of samples. Closing it drops what is still queued: `drain` first.
class PcmStream {
public:
    /// Needs ABI level 3 and an audio controller. Takes the stream from any other program.
    [[nodiscard]] static Result<PcmStream> open(SampleRate rate) noexcept;

    /// Queues as many samples as fit now, and gives their number.
    [[nodiscard]] Result<std::size_t> write_some(std::span<const StereoSample> samples) noexcept;

    /// Queues every sample, waiting for room as needed.
    task<Result<>> write(std::span<const StereoSample> samples);

    /// Waits until every queued sample has been played.
    task<Result<>> drain();

    /// The number of samples not yet played.
    [[nodiscard]] Result<std::size_t> queued() const noexcept;

    /// Stops playing, and keeps what is queued.
    Result<> pause() noexcept;
    Result<> resume() noexcept;

private:
    explicit PcmStream(detail::Lease lease) noexcept : lease_(std::move(lease)) {}

    detail::Lease lease_;
};

} // namespace r2::audio
