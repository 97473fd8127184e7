#include "../core/try.hpp"

#include <r2/audio/pcm.hpp>
#include <r2/task/time.hpp>

#include <algorithm>

namespace r2::audio {
namespace {

constexpr std::size_t ring_samples = abi::audio_ring_size / sizeof(StereoSample);

/// A small part of the ring, which lasts 340 ms at the highest rate.
constexpr Clock::duration poll_interval{10};

constinit detail::Device stream{[] { (void)abi::audio_close(); }};

} // namespace

Result<PcmStream> PcmStream::open(SampleRate rate) noexcept {
    if (stream.in_use()) {
        return fail(std::errc::device_or_resource_busy);
    }
    R2_TRY(abi::audio_open(rate));
    return PcmStream(detail::Lease(stream));
}

Result<std::size_t> PcmStream::write_some(std::span<const StereoSample> samples) noexcept {
    const auto waiting = R2_TRY(queued());
    // Offering no more than fits keeps the kernel from taking half a sample.
    const std::size_t count = std::min(samples.size(), ring_samples - std::min(waiting, ring_samples));
    if (count == 0) {
        return 0;
    }
    const auto taken = R2_TRY(abi::audio_write(std::as_bytes(samples.first(count))));
    if ((taken == 0 && waiting == 0) || taken % sizeof(StereoSample) != 0) {
        return fail(Error::stream_lost);
    }
    return taken / sizeof(StereoSample);
}

task<Result<>> PcmStream::write(std::span<const StereoSample> samples) {
    while (true) {
        const auto taken = write_some(samples);
        if (!taken) {
            co_return fail(taken.error());
        }
        samples = samples.subspan(*taken);
        if (samples.empty()) {
            co_return {};
        }
        co_await sleep_for(poll_interval);
    }
}

task<Result<>> PcmStream::drain() {
    while (true) {
        const auto waiting = queued();
        if (!waiting) {
            co_return fail(waiting.error());
        }
        if (*waiting == 0) {
            co_return {};
        }
        co_await sleep_for(poll_interval);
    }
}

Result<std::size_t> PcmStream::queued() const noexcept {
    const auto bytes = R2_TRY(abi::audio_queued());
    return (bytes + sizeof(StereoSample) - 1) / sizeof(StereoSample);
}

Result<> PcmStream::pause() noexcept {
    return abi::audio_pause();
}

Result<> PcmStream::resume() noexcept {
    return abi::audio_resume();
}

} // namespace r2::audio
