#include <r2/abi.hpp>
#include <r2/audio/speaker.hpp>
#include <r2/io.hpp>
#include <r2/task/time.hpp>

#include <algorithm>

namespace r2::audio {
namespace {

using namespace std::chrono_literals;

void silence() noexcept {
    (void)abi::stop_speaker();
}

constinit detail::Device speaker{silence};

bool is_audible(int hertz) noexcept {
    return hertz >= lowest_hertz && hertz <= highest_hertz;
}

/// The kernel's own call blocks, so this programs the hardware: channel 2 of the 8254 timer.
void sound(int hertz) noexcept {
    constexpr io::Port timer_channel_2{0x42};
    constexpr io::Port timer_command{0x43};
    constexpr io::Port speaker_gate{0x61};
    constexpr std::uint8_t square_wave_on_channel_2 = 0xb6;
    constexpr std::uint8_t connect_timer = 0x03;
    constexpr int timer_hertz = 1'193'182;

    if (hertz == 0) {
        silence();
        return;
    }
    const auto divisor = static_cast<unsigned>((timer_hertz + hertz / 2) / hertz);
    io::write_port(timer_command, square_wave_on_channel_2);
    io::write_port(timer_channel_2, static_cast<std::uint8_t>(divisor));
    io::write_port(timer_channel_2, static_cast<std::uint8_t>(divisor >> 8U));
    io::write_port(speaker_gate, connect_timer);
}

/// Goes on from the first note, which has sounded since `start`.
task<> perform(Melody melody, Clock::time_point start, Event& silent) {
    Clock::time_point end = start;
    for (auto note = melody.begin(); note != melody.end(); ++note) {
        end += std::min(note->length, never - end);
        const int next_hertz = note + 1 == melody.end() ? 0 : note[1].hertz;
        // Without a gap, a repeated note would be heard as one long one.
        if (next_hertz == note->hertz) {
            co_await sleep_until(end - std::min(note->length / 4, 20ms));
            silence();
        }
        co_await sleep_until(end);
        sound(next_hertz);
    }
    silent.set();
}

} // namespace

Result<Speaker> Speaker::open() {
    if (speaker.in_use()) {
        return fail(std::errc::device_or_resource_busy);
    }
    auto state = std::make_unique<State>(detail::Lease(speaker));
    state->silent.set();
    return Speaker(std::move(state));
}

Result<> Speaker::start(int hertz) noexcept {
    if (!is_audible(hertz)) {
        return fail(Error::inaudible);
    }
    state_->player.cancel();
    state_->silent.reset();
    sound(hertz);
    return {};
}

Result<> Speaker::play(Melody melody) {
    if (!std::ranges::all_of(melody,
                             [](const Note& note) { return note.hertz == 0 || is_audible(note.hertz); })) {
        return fail(Error::inaudible);
    }
    std::erase_if(melody, [](const Note& note) { return note.length <= 0ms; });
    if (melody.empty()) {
        stop();
        return {};
    }
    const int first_hertz = melody.front().hertz;
    state_->player = spawn(perform(std::move(melody), now(), state_->silent));
    state_->silent.reset();
    sound(first_hertz);
    return {};
}

void Speaker::stop() noexcept {
    state_->player.cancel();
    silence();
    state_->silent.set();
}

} // namespace r2::audio
