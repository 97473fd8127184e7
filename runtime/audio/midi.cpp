#include <r2/audio/melody.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>

namespace r2::audio {
namespace {

using std::chrono::milliseconds;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr std::uint32_t header_chunk = 0x4d546864; // "MThd"
constexpr std::uint32_t track_chunk = 0x4d54726b;  // "MTrk"
constexpr std::uint32_t sequential_format = 2;
constexpr std::uint32_t default_tempo = 500'000;
constexpr std::size_t key_count = 128;
constexpr std::size_t channel_count = 16;
constexpr std::uint8_t percussion_channel = 9;

/// Reads big-endian fields. After it has run out of bytes it gives zeros, and says so.
class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] bool failed() const { return failed_; }
    [[nodiscard]] std::uint32_t peek() const { return Reader(rest_).number(1); }

    void fail() {
        failed_ = true;
        rest_ = {};
    }

    std::span<const std::byte> take(std::size_t size) {
        if (size > rest_.size()) {
            fail();
            return {};
        }
        const auto taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    std::uint32_t number(std::size_t size) {
        std::uint32_t value = 0;
        for (const std::byte byte : take(size)) {
            value = value << 8U | std::to_integer<std::uint32_t>(byte);
        }
        return value;
    }

    /// A parameter of a channel message, which has seven bits.
    std::uint8_t parameter() {
        if (peek() >= 0x80) {
            fail();
        }
        return static_cast<std::uint8_t>(number(1));
    }

    /// Up to four bytes of seven bits, each but the last with its top bit set.
    std::uint32_t variable_length() {
        std::uint32_t value = 0;
        for (int count = 0; count < 4; ++count) {
            const std::uint32_t byte = number(1);
            value = value << 7U | (byte & 0x7fU);
            if (byte < 0x80) {
                return value;
            }
        }
        fail();
        return 0;
    }

private:
    std::span<const std::byte> rest_;
    bool failed_ = false;
};

enum class Action : std::uint8_t { key_up, key_down, all_keys_up, set_tempo, end_of_track };

struct Event {
    std::uint64_t tick = 0;
    Action action{};
    std::uint8_t channel = 0;
    /// A key, or microseconds for each quarter note.
    std::uint32_t value = 0;
};

void read_channel_message(Reader& track, std::uint32_t status, std::uint64_t tick,
                          std::vector<Event>& events) {
    enum Kind : std::uint8_t { note_off = 8, note_on = 9, control = 11, program = 12, pressure = 13 };
    constexpr std::uint8_t all_sound_off = 120;
    constexpr std::uint8_t all_notes_off = 123;

    const std::uint32_t kind = status >> 4U;
    const auto channel = static_cast<std::uint8_t>(status % channel_count);
    const std::uint8_t first = track.parameter();
    const std::uint8_t second = kind == program || kind == pressure ? 0 : track.parameter();
    if (channel == percussion_channel) {
        return;
    }
    if (kind == note_on || kind == note_off) {
        events.push_back(
            {tick, kind == note_on && second > 0 ? Action::key_down : Action::key_up, channel, first});
    } else if (kind == control && (first == all_sound_off || first == all_notes_off)) {
        events.push_back({tick, Action::all_keys_up, channel});
    }
}

/// Appends the track's events, counting from `tick`. False if it is damaged.
bool read_track(Reader track, std::uint64_t tick, std::vector<Event>& events) {
    enum Status : std::uint8_t { first_status = 0x80, exclusive = 0xf0, escape = 0xf7, meta = 0xff };
    enum Meta : std::uint8_t { end_of_track = 0x2f, set_tempo = 0x51 };

    std::uint32_t running_status = 0;
    while (!track.at_end()) {
        tick += track.variable_length();
        const std::uint32_t status = track.peek() >= first_status ? track.number(1) : running_status;
        if (status == meta) {
            const std::uint32_t type = track.number(1);
            const auto data = track.take(track.variable_length());
            if (type == end_of_track) {
                break;
            }
            if (type == set_tempo && data.size() == 3) {
                events.push_back({tick, Action::set_tempo, 0, Reader(data).number(3)});
            }
        } else if (status == exclusive || status == escape) {
            track.take(track.variable_length());
        } else if (status >= first_status && status < exclusive) {
            running_status = status;
            read_channel_message(track, status, tick, events);
        } else {
            track.fail();
        }
    }
    events.push_back({tick, Action::end_of_track});
    return !track.failed();
}

/// How long a tick lasts. The header's division counts ticks in a quarter note, or in an SMPTE frame.
Microseconds tick_length(std::uint32_t division, std::uint32_t tempo) {
    if (division < 0x8000) {
        return Microseconds(tempo) / division;
    }
    const std::uint32_t frames = 256 - (division >> 8U);
    const double frames_per_second = frames == 29 ? 29.97 : frames;
    return Microseconds(std::chrono::seconds(1)) / (frames_per_second * (division & 0xffU));
}

/// Follows which keys are down, and writes the highest of them out as notes.
class Voice {
public:
    void apply(const Event& event) {
        if (event.action == Action::all_keys_up) {
            std::ranges::for_each(keys_, [&event](auto& channels) { channels.reset(event.channel); });
        } else if (event.action == Action::key_down || event.action == Action::key_up) {
            keys_[event.value][event.channel] = event.action == Action::key_down;
            struck_[event.value] = struck_[event.value] || event.action == Action::key_down;
        }
    }

    void hold_until(milliseconds time) {
        if (time == time_) {
            return;
        }
        // Key 0 is inaudible, so it also stands for a rest.
        std::size_t key = key_count - 1;
        while (key > 0 && keys_[key].none()) {
            --key;
        }
        const int hertz = pitch(static_cast<int>(key));
        if (melody_.empty() || melody_.back().hertz != hertz || (hertz != 0 && struck_[key])) {
            melody_.push_back({hertz});
        }
        melody_.back().length += time - time_;
        time_ = time;
        struck_.reset();
    }

    Melody finish() && { return std::move(melody_); }

private:
    std::array<std::bitset<channel_count>, key_count> keys_{};
    std::bitset<key_count> struck_;
    milliseconds time_{};
    Melody melody_;
};

Result<Melody> perform(const std::vector<Event>& events, std::uint32_t division) {
    Voice voice;
    Microseconds time{};
    std::uint64_t tick = 0;
    std::uint32_t tempo = default_tempo;
    for (const Event& event : events) {
        time += tick_length(division, tempo) * static_cast<double>(event.tick - tick);
        if (time > std::chrono::days(1)) {
            return fail(Error::midi_too_long);
        }
        tick = event.tick;
        tempo = event.action == Action::set_tempo ? event.value : tempo;
        voice.hold_until(std::chrono::round<milliseconds>(time));
        voice.apply(event);
    }
    return std::move(voice).finish();
}

} // namespace

Result<Melody> parse_midi(std::span<const std::byte> file) {
    Reader chunks(file);
    if (chunks.number(4) != header_chunk) {
        return fail(Error::not_midi);
    }
    Reader header(chunks.take(chunks.number(4)));
    const std::uint32_t format = header.number(2);
    std::uint32_t tracks_left = header.number(2);
    const std::uint32_t division = header.number(2);
    const bool has_ticks = (division < 0x8000 ? division : division & 0xffU) != 0;
    if (header.failed() || format > sequential_format || !has_ticks) {
        return fail(Error::midi_damaged);
    }

    // Counting the tracks ignores padding behind the last, which every file saved on level 1 has.
    std::vector<Event> events;
    while (tracks_left > 0) {
        const bool is_track = chunks.number(4) == track_chunk;
        const Reader chunk(chunks.take(chunks.number(4)));
        const std::uint64_t start = format == sequential_format && !events.empty() ? events.back().tick : 0;
        if (chunks.failed() || (is_track && !read_track(chunk, start, events))) {
            return fail(Error::midi_damaged);
        }
        tracks_left -= is_track ? 1 : 0;
    }
    std::ranges::stable_sort(events, {}, &Event::tick);
    return perform(events, division);
}

} // namespace r2::audio
