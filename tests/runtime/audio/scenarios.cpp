// Makes the sounds that test_audio_programs.py looks for. It names a scenario as the argument.

#include <r2/abi.hpp>
#include <r2/audio.hpp>
#include <r2/print.hpp>
#include <r2/task.hpp>

#include <cstdlib>
#include <string_view>
#include <vector>

using namespace std::chrono_literals;
using namespace r2::audio;

namespace {

void melody() {
    const r2::VirtualTime time;
    auto speaker = Speaker::open().value();
    r2::println("second={} inaudible={}", Speaker::open().has_value(), speaker.beep(5, 1s).has_value());
    speaker.play({{100, 1h}}).value();
    speaker.play(load_midi("TUNE.MID").value()).value();
    r2::println("playing={} at {}", speaker.is_playing(), r2::now().time_since_epoch().count());
    r2::run(speaker.finished());
    r2::println("playing={} at {}", speaker.is_playing(), r2::now().time_since_epoch().count());
}

/// Reads the gate back from the hardware.
void gate() {
    const auto sounding = [] { return (r2::abi::port_read(0x61).value() & 3U) == 3; };
    auto speaker = Speaker::open().value();
    speaker.start(440).value();
    const bool started = sounding();
    speaker.beep(440, 30ms).value();
    r2::run(speaker.finished());
    r2::println("{} {}", started, sounding());
}

[[noreturn]] void abort_while_sounding() {
    auto speaker = Speaker::open().value();
    speaker.start(440).value();
    const auto stream = PcmStream::open(SampleRate::hz_8000);
    std::abort();
}

void pcm() {
    auto stream = PcmStream::open(SampleRate::hz_96000);
    if (!stream) {
        r2::println("unsupported={}", stream.error() == std::errc::function_not_supported);
        return;
    }
    const std::vector<StereoSample> samples(50'000, {1000, -1000});
    stream->pause().value();
    const std::size_t taken = stream->write_some(samples).value();
    r2::println("taken={} queued={} more={}", taken, stream->queued().value(),
                stream->write_some(samples).value());
    stream->resume().value();
    r2::run(stream->write(samples)).value();
    r2::run(stream->drain()).value();
    r2::println("queued={}", stream->queued().value());
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    if (scenario == "melody") {
        melody();
    } else if (scenario == "gate") {
        gate();
    } else if (scenario == "abort") {
        abort_while_sounding();
    } else if (scenario == "pcm") {
        pcm();
    } else {
        return 2;
    }
}
