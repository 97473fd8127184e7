"""The screen, input, the clock, the serial line and the network card."""

import datetime
import socket

from PIL import Image
from sim_scenarios import PROGRAM, by_level, on_each_level, run

import r2build

BLACK, WHITE, RED = (0, 0, 0), (255, 255, 255), (170, 0, 0)


def screenshot(scenario, tmp_path, level=3, options=()):
    result = run(scenario, level=level, options=["--screenshot", tmp_path / "a.png", *options])
    assert result.returncode == 0, result.stderr
    return Image.open(tmp_path / "a.png").convert("RGB")


@on_each_level
def test_text_screen(level, tmp_path):
    picture = screenshot("text", tmp_path, level)
    assert picture.size == (720, 400)

    def cell(column, row):
        return picture.getpixel((9 * column + 4, 16 * row + 8))

    assert [cell(0, 0), cell(1, 0)] == [WHITE, BLACK], "a carriage return erases"
    if level == 3:
        assert [cell(0, 1), cell(1, 1), cell(2, 1)] == [RED, WHITE, BLACK]
    else:
        assert [cell(5, 1), cell(9, 1)] == [WHITE, WHITE], "escapes are glyphs"


def test_mode_13h_uses_the_palette_ports(tmp_path):
    picture = screenshot("mode_13h", tmp_path)
    assert picture.size == (640, 400)
    assert sorted(picture.getcolors()) == [(4, (255, 0, 128)), (640 * 400 - 4, (0, 0, 168))]
    assert picture.getpixel((7, 11)) == (255, 0, 128)


def test_graphics_boot_shows_neither_text_nor_mode_13h(tmp_path):
    for scenario in ("text", "mode_13h"):
        assert screenshot(scenario, tmp_path, options=["--graphics"]).getcolors() == [(1024 * 768, BLACK)]


def test_planar_screenshot_is_refused(tmp_path):
    result = run("call", "0x15", "0x12", options=["--screenshot", tmp_path / "a.png"])
    assert result.returncode == 125
    assert "planar" in result.stderr


@on_each_level
def test_keyboard_and_mouse(level, tmp_path):
    script = tmp_path / "input.txt"
    script.write_text("expect ready\nmouse -200 7\nkey a\nkey up\n")
    lines = run("input", level=level, options=["--input", script]).stdout.splitlines()
    assert lines[1:] == ["1e 9e e0 48 e0 c8 ", by_level(level, "", "38 38 f9 ", "38 38 f9 "), "mailbox=30"]


def test_clock_is_utc_in_any_time_zone(monkeypatch):
    monkeypatch.setenv("TZ", "XXX-9")
    before = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    reading = datetime.datetime.fromisoformat(run("clock").stdout.split()[0] + "Z")
    assert before <= reading <= datetime.datetime.now(datetime.UTC)


def test_slip_goes_to_the_serial_line(tmp_path):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "line"))
        listener.listen()
        assert run("slip", options=["--serial", tmp_path / "line"]).returncode == 0
        with listener.accept()[0] as line:
            assert line.recv(100) == b"\xc0\x45\0\0\x16" + bytes(16) + b"\xdb\xdc\xdb\xdd\xc0"


def test_full_frame_at_the_end_of_the_ring_is_lost_on_level_1(machine):
    result = r2build.run(PROGRAM, "ring", machine=machine, options=["--net", "user"])
    assert result.stdout.split() == ["before=6", f"at_the_end={int(machine in ('abi2', 'abi3'))}", "after=1"]
