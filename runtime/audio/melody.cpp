#include <r2/audio/melody.hpp>

#include <array>

namespace r2::audio {
namespace {

ErrorDescription describe(Error error) {
    switch (error) {
    case Error::inaudible: return {"a tone must lie between 20 and 20000 Hz", std::errc::invalid_argument};
    case Error::not_midi: return {"not a Standard MIDI File", std::errc::invalid_argument};
    case Error::midi_damaged: return {"the MIDI file is cut short or damaged", std::errc::bad_message};
    case Error::midi_too_long: return {"the MIDI file lasts longer than a day", std::errc::file_too_large};
    case Error::stream_lost: return {"the audio stream takes no more samples", std::errc::broken_pipe};
    }
    return {};
}

} // namespace

std::error_code make_error_code(Error error) noexcept {
    static constinit const ErrorCategory<Error> category{"r2.audio", describe};
    return category.code(error);
}

int pitch(int midi_key) noexcept {
    // Keys 120 to 131, in hundredths of a hertz. Each octave below halves them.
    static constexpr std::array<int, 12> top_octave{837'202,   886'984,   939'727,   995'606,
                                                    1'054'808, 1'117'530, 1'183'982, 1'254'385,
                                                    1'328'975, 1'408'000, 1'491'724, 1'580'427};
    constexpr int lowest_audible_key = 16;
    constexpr int highest_key = 127;
    if (midi_key < lowest_audible_key || midi_key > highest_key) {
        return 0;
    }
    const int divisor = 100 << (10 - midi_key / 12);
    return (top_octave[static_cast<std::size_t>(midi_key % 12)] + divisor / 2) / divisor;
}

} // namespace r2::audio
