#include <r2/audio/melody.hpp>

#include <catch2/catch.hpp>

#include <cmath>
#include <random>
#include <vector>

using namespace std::chrono_literals;
using namespace r2::audio;

namespace {

using Bytes = std::vector<std::uint8_t>;

/// At the default division and tempo, a tick lasts 5 ms.
Bytes midi(std::uint8_t format, const std::vector<Bytes>& tracks, std::uint16_t division = 100) {
    const auto low = [](std::size_t value) { return static_cast<std::uint8_t>(value); };
    Bytes file{'M',          'T', 'h', 'd', 0, 0, 0, 6, 0, format, 0, low(tracks.size()), low(division >> 8U),
               low(division)};
    for (const Bytes& track : tracks) {
        file.insert(file.end(), {'M', 'T', 'r', 'k', 0, 0, 0, low(track.size() + 4)});
        file.insert(file.end(), track.begin(), track.end());
        file.insert(file.end(), {0, 0xff, 0x2f, 0});
    }
    return file;
}

r2::Result<Melody> parse(const Bytes& file) {
    return parse_midi(std::as_bytes(std::span(file)));
}

const Bytes one_note{0, 0x90, 69, 64, 100, 0x80, 69, 0};

} // namespace

TEST_CASE("pitches are equally tempered") {
    for (int key = 16; key < 128; ++key) {
        CHECK(std::abs(pitch(key) - 440 * std::pow(2, (key - 69) / 12.0)) <= 0.51);
    }
    CHECK(pitch(15) == 0);
    CHECK(pitch(-1) == 0);
    CHECK(pitch(128) == 0);
}

TEST_CASE("notes, rests and repeats, with running status and other messages between") {
    const Bytes track{0,  0xc0, 5,  0, 0xf0, 2,    1,  0xf7, 0,  0x90, 69,  64, 20, 69,   0, 0, 69,
                      64, 20,   69, 0, 0x81, 0x00, 81, 64,   10, 0xb0, 123, 0,  10, 0xe0, 0, 0};
    CHECK(parse(midi(0, {track})) == Melody{{440, 100ms}, {440, 100ms}, {0, 640ms}, {880, 50ms}, {0, 50ms}});
}

TEST_CASE("the highest note of all tracks sounds, drums aside") {
    const Bytes high{20, 0x91, 81, 64, 20, 0x81, 81, 0};
    const Bytes drums{0, 0x99, 100, 64, 100, 0x89, 100, 0};
    CHECK(parse(midi(1, {one_note, high, drums})) == Melody{{440, 100ms}, {880, 100ms}, {440, 300ms}});
    CHECK(parse(midi(2, {one_note, high})) == Melody{{440, 500ms}, {0, 100ms}, {880, 100ms}});
}

TEST_CASE("a tempo applies from where it stands, to every track") {
    const Bytes twice_as_fast{50, 0xff, 0x51, 3, 0x03, 0xd0, 0x90};
    CHECK(parse(midi(1, {twice_as_fast, one_note})) == Melody{{440, 375ms}});
    const std::uint16_t smpte_25_by_40 = 0xe728;
    CHECK(parse(midi(1, {twice_as_fast, one_note}, smpte_25_by_40)) == Melody{{440, 100ms}});
}

TEST_CASE("unknown chunks and padding are skipped") {
    Bytes file = midi(0, {one_note});
    file.insert(file.begin() + 14, {'X', 'F', 'I', 'H', 0, 0, 0, 1, 7});
    file.resize(512);
    CHECK(parse(file) == Melody{{440, 500ms}});
}

TEST_CASE("a faulty file is refused with its cause") {
    CHECK(parse({'R', 'I', 'F', 'F'}).error() == Error::not_midi);
    CHECK(parse(midi(0, {one_note}, 0)).error() == Error::midi_damaged);
    CHECK(parse(midi(3, {one_note})).error() == Error::midi_damaged);
    CHECK(parse(midi(0, {{0, 69, 64}})).error() == Error::midi_damaged);
    CHECK(parse(midi(0, {{0, 0x90, 200, 64}})).error() == Error::midi_damaged);
    CHECK(parse(midi(0, {{0xff, 0xff, 0xff, 0x7f, 0x90, 69, 64}})).error() == Error::midi_too_long);
    for (Bytes file = midi(1, {one_note, one_note}); !file.empty();) {
        file.pop_back();
        CHECK_FALSE(parse(file));
    }
}

TEST_CASE("a corrupted file gives an error or playable notes") {
    std::minstd_rand random(1);
    int unplayable = 0;
    for (int round = 0; round < 3000; ++round) {
        Bytes file = midi(1, {one_note, {0, 0xff, 0x51, 3, 1, 2, 3, 9, 0x92, 70, 1, 9, 70, 0}});
        for (int change = 0; change < 2; ++change) {
            file[random() % file.size()] = static_cast<std::uint8_t>(random() >> 8U);
        }
        for (const Note& note : parse(file).value_or(Melody())) {
            unplayable += note.length <= 0ms || (note.hertz != 0 && note.hertz < lowest_hertz) ? 1 : 0;
        }
    }
    CHECK(unplayable == 0);
}
