#include "sim/devices/midi.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "posix.hpp"

namespace r2run::sim {
namespace {

/// Reads zeros past the end, like the kernel's half-empty buffer.
class Reader {
public:
    explicit Reader(std::span<const std::byte> data) : rest_(data) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    [[nodiscard]] unsigned peek() const { return empty() ? 0 : std::to_integer<unsigned>(rest_.front()); }

    std::span<const std::byte> take(std::size_t count) {
        const auto taken = rest_.first(std::min(count, rest_.size()));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    std::uint32_t number(int size) {
        std::uint32_t value = 0;
        for (; size > 0; --size, take(1)) {
            value = (value << 8) | peek();
        }
        return value;
    }

    std::uint32_t variable_number() {
        std::uint32_t value = 0;
        for (std::uint32_t piece = 0x80; (piece & 0x80) != 0;) {
            piece = number(1);
            value = (value << 7) | (piece & 0x7f);
        }
        return value;
    }

private:
    std::span<const std::byte> rest_;
};

int count_notes(Reader track) {
    constexpr unsigned note_on = 0x90;
    constexpr unsigned meta_event = 0xff;
    int notes = 0;
    for (unsigned status = 0; !track.empty();) {
        track.variable_number();
        if (track.peek() >= 0x80) {
            status = track.number(1);
        }
        track.take(1);
        if (status == meta_event) {
            track.take(track.variable_number());
        } else if (track.number(1) > 0 && (status & 0xf0) == note_on) {
            ++notes;
        }
    }
    return notes;
}

} // namespace

std::optional<std::chrono::milliseconds> midi_duration(std::span<const std::byte> file, bool any_format) {
    constexpr int most_notes = 256;
    constexpr std::uint32_t ticks_per_note = 240;
    constexpr std::uint32_t milliseconds_per_beat = 500;

    Reader reader(file);
    if (as_text(reader.take(4)) != "MThd" || reader.number(4) != 6) {
        return std::nullopt;
    }
    const auto format = reader.number(2);
    const auto tracks = reader.number(2);
    const auto ticks_per_beat = reader.number(2);
    const bool supported = any_format ? format <= 2 : format == 0 && tracks == 1;
    if (!supported || ticks_per_beat == 0) {
        return std::nullopt;
    }

    std::optional<int> notes;
    while (as_text(reader.take(4)) == "MTrk") {
        notes = notes.value_or(0) + count_notes(Reader(reader.take(reader.number(4))));
    }
    if (!notes) {
        return std::nullopt;
    }
    return std::min(*notes, most_notes) *
           std::chrono::milliseconds(ticks_per_note * milliseconds_per_beat / ticks_per_beat);
}

} // namespace r2run::sim
