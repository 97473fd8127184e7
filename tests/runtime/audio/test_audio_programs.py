import re

import r2build

SCENARIOS = r2build.program("audio_scenarios")

# A at 440 Hz for 500 ms, then A at 880 Hz for 250 ms.
TRACK = bytes([0, 0x90, 69, 64, 100, 69, 0, 0, 81, 64, 50, 81, 0, 0, 0xFF, 0x2F, 0])
TUNE = b"MThd\0\0\0\6\0\0\0\1\0\x64MTrk" + len(TRACK).to_bytes(4, "big") + TRACK


def play_tune(machine, folder, *options):
    (folder / "TUNE.MID").write_bytes(TUNE)
    return r2build.run(SCENARIOS, "melody", machine=machine, options=["--floppy", folder, *options])


def test_a_midi_file_plays_without_blocking(machine, tmp_path):
    assert play_tune(machine, tmp_path).stdout.splitlines() == [
        "second=false inaudible=false",
        "playing=true at 0",
        "playing=false at 750",
    ]


def test_the_timer_gets_each_frequency(tmp_path):
    trace = play_tune("abi3", tmp_path, "--trace").stderr
    writes = [
        [int(field, 0) for field in call] for call in re.findall(r"port_write\(\w+=(\w+), \w+=(\w+)", trace)
    ]
    divisor = bytes(value for port, value in writes if port == 0x42)
    hertz = [
        round(1_193_182 / int.from_bytes(divisor[at : at + 2], "little")) for at in range(0, len(divisor), 2)
    ]
    assert hertz == [100, 440, 880]


def test_the_real_speaker_sounds_and_stops(kernel):
    assert r2build.run(SCENARIOS, "gate", machine="kernel").stdout == "true false\n"


def test_abort_ends_every_sound():
    trace = r2build.run(SCENARIOS, "abort", options=["--trace"]).stderr
    assert trace.count("\nstop_speaker(") == 1
    assert trace.count("\naudio_close(") == 1


def test_pcm_waits_for_room_or_is_refused(machine):
    played = ["taken=32512 queued=32512 more=0", "queued=0"]
    result = r2build.run(SCENARIOS, "pcm", machine=machine)
    assert result.stdout.splitlines() == (played if machine == "abi3" else ["unsupported=true"])
