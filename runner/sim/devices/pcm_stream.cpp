#include "sim/devices/pcm_stream.hpp"

#include <algorithm>

#include "sim/abi.hpp"

namespace r2run::sim {

void PcmStream::open(std::uint64_t pid, std::uint32_t sample_rate) {
    *this = {};
    owner_ = pid;
    sample_rate_ = sample_rate;
}

void PcmStream::close(std::uint64_t pid) {
    if (owner_ == pid) {
        *this = {};
    }
}

std::size_t PcmStream::write(std::size_t size) {
    const std::size_t room = owner_ ? abi::audio_ring_size - queued_ : 0;
    const std::size_t taken = std::min(size, room) / frame_size * frame_size;
    queued_ += taken;
    return taken;
}

void PcmStream::play(std::chrono::milliseconds time) {
    if (!paused_) {
        milliframes_ += sample_rate_ * static_cast<std::uint64_t>(time.count());
        queued_ -= std::min(queued_, milliframes_ / 1000 * frame_size);
        milliframes_ %= 1000;
    }
}

} // namespace r2run::sim
