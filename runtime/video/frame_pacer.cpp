#include <r2/task/scheduler.hpp>
#include <r2/video/frame_pacer.hpp>

#include <algorithm>

namespace r2::video {
namespace {

/// Level 1 runs a program only every 30 or 40 ms, so a smaller delay says nothing about the program.
constexpr Clock::duration longest_catch_up{100};

} // namespace

FramePacer::FramePacer(int frames_per_second) noexcept
    : rate_(std::max(frames_per_second, 1)), start_(now()) {}

detail::Sleep FramePacer::next() noexcept {
    ++frames_;
    const Clock::time_point due = start_ + Clock::duration(std::chrono::seconds(frames_)) / rate_;
    if (const Clock::time_point time = now(); time - due > longest_catch_up) {
        start_ = time;
        frames_ = 0;
    }
    return sleep_until(due);
}

void FramePacer::wait() {
    run(next());
}

} // namespace r2::video
