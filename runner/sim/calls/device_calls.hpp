#pragma once

#include <chrono>

#include "sim/calls/call_group.hpp"
#include "sim/devices/midi.hpp"
#include "sim/failure.hpp"

namespace r2run::sim {

/// The keyboard, the mouse, sound, the serial line and the I/O ports.
class DeviceCalls : public CallGroup {
public:
    using CallGroup::CallGroup;

    Result<void> keyboard_subscribe(UserAddress mailbox) override {
        if (!buffer_at(mailbox, 0)) {
            return fail(Error::invalid_input);
        }
        system().keyboard.subscribe(caller().slot, mailbox.value); // A full table is not reported.
        return {};
    }

    Result<void> keyboard_unsubscribe(std::uint8_t& /*mailbox*/) override {
        system().keyboard.unsubscribe(caller().slot);
        return {};
    }

    Result<void> keyboard_read(std::span<std::uint8_t> scancodes) override {
        system().keyboard.read(caller().slot, scancodes);
        return {};
    }

    Result<void> mouse_subscribe() override {
        return system().mouse.subscribe(caller().slot) ? Result<void>() : fail(Error::busy);
    }

    Result<Word> mouse_read(std::span<abi::MousePacket> packets) override {
        return system().mouse.read(caller().slot, packets) * sizeof(abi::MousePacket);
    }

    Result<void> mouse_unsubscribe() override {
        system().mouse.unsubscribe(caller().slot);
        return {};
    }

    Result<void> play_freq(std::uint32_t hertz, std::uint32_t milliseconds) override {
        if (hertz < 20 || hertz > 20'000) {
            return fail(Error::invalid_input);
        }
        play_for(std::chrono::milliseconds(static_cast<std::uint16_t>(milliseconds)));
        return {};
    }

    Result<void> play_midi(std::string_view path) override {
        const auto file = system().files.open(path);
        if (!file || (!file->is_on_fat() && !profile().survives_long_midi)) {
            return fail(Error::file_not_found);
        }
        if (file->size() > midi_buffer_size && !profile().survives_long_midi) {
            throw KernelFailure("play_midi never returns on this level for a file of more than 4096 bytes");
        }
        if (file->size() > midi_buffer_size && !file->is_on_fat()) {
            return fail(Error::invalid_input);
        }
        Bytes song(midi_buffer_size);
        song.resize(file->read(0, song));
        const auto duration = midi_duration(song, profile().plays_any_midi_format);
        if (!duration) {
            return fail(profile().plays_any_midi_format ? Error::invalid_input : Error::filesystem_error);
        }
        play_for(*duration);
        return {};
    }

    /// Notes are over when their call returns, so there is nothing to stop.
    Result<void> stop_speaker() override { return {}; }

    Result<void> audio_open(abi::SampleRate rate) override {
        if (abi::name_of(rate).empty()) {
            return fail(Error::invalid_input);
        }
        system().audio.open(caller().pid, std::to_underlying(rate));
        return {};
    }

    Result<Word> audio_write(std::span<const std::byte> buffer) override {
        return system().audio.write(buffer.size());
    }

    Result<Word> audio_queued() override { return system().audio.queued(); }

    Result<void> audio_close() override {
        system().audio.close(caller().pid);
        return {};
    }

    Result<void> audio_pause() override {
        system().audio.set_paused(true);
        return {};
    }

    Result<void> audio_resume() override {
        system().audio.set_paused(false);
        return {};
    }

    void port_write(const std::uint16_t& port, const std::uint32_t& value) override {
        system().ports.write(port, static_cast<std::uint8_t>(value));
    }

    Result<void> port_read(const std::uint16_t& port, std::uint32_t& value) override {
        value = system().ports.read(port);
        return {};
    }

    /// The line has no speed to set, and no FIFO to empty.
    Result<void> serial_init() override { return {}; }

    Result<void> serial_read(std::uint32_t& value) override {
        const auto byte = system().serial.read();
        if (!byte) {
            return fail(Error::invalid_input);
        }
        value = std::to_integer<std::uint32_t>(*byte);
        return {};
    }

    Result<void> serial_write(const std::uint32_t& value) override {
        system().serial.write(std::array{static_cast<std::byte>(value)});
        return {};
    }

private:
    void play_for(std::chrono::milliseconds time) const {
        caller().busy_until = system().ticker.after(static_cast<std::uint64_t>(time.count()));
    }
};

} // namespace r2run::sim
