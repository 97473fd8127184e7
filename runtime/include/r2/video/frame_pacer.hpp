#pragma once

#include <r2/task/time.hpp>

#include <cstdint>

namespace r2::video {

/// Holds a loop to a number of frames a second, without drift. It makes up for a short delay, and
/// forgets a long one rather than racing to catch up.
class FramePacer {
public:
    /// A rate below 1 counts as 1.
    explicit FramePacer(int frames_per_second) noexcept;

    /// Waits until the next frame is due.
    detail::Sleep next() noexcept;

    /// Blocks until the next frame is due. Tasks run meanwhile.
    void wait();

private:
    std::int64_t rate_;
    std::int64_t frames_ = 0;
    Clock::time_point start_;
};

} // namespace r2::video
