#pragma once

#include <r2/audio/melody.hpp>
#include <r2/detail/lease.hpp>
#include <r2/task/job.hpp>
#include <r2/task/sync.hpp>

#include <memory>

namespace r2::audio {

/// The PC speaker. Nothing here blocks, and each sound replaces the one before. It falls silent when it is
/// destroyed, or when the program ends.
class Speaker {
public:
    /// A program can have one at a time.
    [[nodiscard]] static Result<Speaker> open();

    /// Sounds a tone until further notice.
    Result<> start(int hertz) noexcept;

    /// Starts a melody. A task plays it, so the program must go on calling `run`, `poll` or a frame pacer.
    Result<> play(Melody melody);
    Result<> beep(int hertz, std::chrono::milliseconds length) { return play(Melody{Note{hertz, length}}); }

    void stop() noexcept;

    [[nodiscard]] bool is_playing() const noexcept { return !state_->silent.is_set(); }

    /// Waits until the sound is over.
    Event::Wait finished() noexcept { return state_->silent.wait(); }

private:
    struct State {
        explicit State(detail::Lease speaker) noexcept : lease(std::move(speaker)) {}

        detail::Lease lease;
        Event silent;
        Job<> player;
    };

    explicit Speaker(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}

    std::unique_ptr<State> state_;
};

} // namespace r2::audio
