import re
import struct

import pytest
from PIL import Image

import r2build

SCENARIOS = r2build.program("video_scenarios")
MODE_13H, INDEXED_BLIT, SCALED_BLIT, UNSCALED_BLIT = "0123"
QUARTERS = ["red", "green", "blue", "yellow"]
COLOURS = {(1, 0, 0): "red", (0, 1, 0): "green", (0, 0, 1): "blue", (1, 1, 0): "yellow", (1, 1, 1): "white"}


def run(program, *args, machine, folder, graphics=False, options=()):
    options = ["--screenshot", folder / "screen.png", *options, *(["--graphics"] if graphics else [])]
    return r2build.run(program, *args, machine=machine, options=options)


def colour_at(folder, x, y):
    """Of the screenshot, at fractions of its width and height."""
    with Image.open(folder / "screen.png") as screen:
        pixel = screen.convert("RGB").getpixel((int(x * screen.width), int(y * screen.height)))
    return COLOURS.get(tuple(1 if value > 250 else 0 if value < 5 else None for value in pixel), pixel)


def quarters(folder, x=0.5, y=0.5):
    """The colours close around the point where they should meet."""
    return [colour_at(folder, x + dx, y + dy) for dy in (-0.02, 0.02) for dx in (-0.02, 0.02)]


@pytest.mark.parametrize("graphics", [False, True])
@pytest.mark.parametrize("canvas", ["tiny", "wide", "rgb"])
def test_the_best_path_shows_any_canvas(machine, graphics, canvas, tmp_path):
    path = "mode 13h" if not graphics else "indexed blit" if machine == "abi3" else "scaled blit"
    result = run(SCENARIOS, canvas, machine=machine, folder=tmp_path, graphics=graphics)
    assert result.stdout == f"{path} ok\n", result.stderr
    assert quarters(tmp_path) == QUARTERS


def test_the_unscaled_blit_draws_at_the_top_left(machine, tmp_path):
    run(SCENARIOS, "indexed", UNSCALED_BLIT, machine=machine, folder=tmp_path, graphics=True)
    assert quarters(tmp_path, 160 / 1024, 100 / 768) == QUARTERS


@pytest.mark.parametrize(
    ("path", "graphics", "cause"),
    [
        (SCALED_BLIT, False, "needs a framebuffer"),
        (UNSCALED_BLIT, False, "needs a framebuffer"),
        (MODE_13H, True, "graphics boot"),
    ],
)
def test_a_path_that_would_show_nothing_is_refused(machine, path, graphics, cause, tmp_path):
    result = run(SCENARIOS, "indexed", path, machine=machine, folder=tmp_path, graphics=graphics)
    assert result.returncode == 1
    assert cause in result.stdout


def test_a_canvas_in_the_kernels_heap_is_shown_or_refused(machine, tmp_path):
    result = run(SCENARIOS, "rgb-huge", machine=machine, folder=tmp_path, graphics=True)
    if machine in ("abi1", "kernel"):
        assert "own 2 MiB" in result.stdout
    else:
        assert quarters(tmp_path) == QUARTERS


def test_mode_13h_is_captured_on_every_level(machine, tmp_path):
    assert (
        run(SCENARIOS, "capture", machine=machine, folder=tmp_path).stdout == "mode 13h 320x200=ffff00 ok\n"
    )


@pytest.mark.parametrize(("scenario", "size"), [("capture", "1024x768"), ("thumbnail", "64x48")])
def test_the_framebuffer_is_captured_on_level_3(machine, scenario, size, tmp_path):
    result = run(SCENARIOS, scenario, machine=machine, folder=tmp_path, graphics=True)
    assert result.returncode == (0 if machine == "abi3" else 1)
    assert (f"{size}=ffff00" in result.stdout) == (machine == "abi3")


@pytest.mark.parametrize(("way_out", "status"), [("return", 0), ("exit", 3), ("abort", 134), ("throw", 134)])
def test_text_mode_returns_on_every_exit(way_out, status):
    result = r2build.run(SCENARIOS, way_out, machine="abi1", options=["--trace"])
    assert result.returncode == status
    assert re.findall(r"\nset_video_mode\(mode=(\w+)", result.stderr) == ["indexed_320x200", "text"]


@pytest.mark.parametrize("graphics", [False, True])
def test_gfxdemo_draws_its_scene(machine, graphics, tmp_path):
    result = run(r2build.example("gfxdemo"), "1", machine=machine, folder=tmp_path, graphics=graphics)
    assert re.fullmatch(r".*: [1-9]\d* frames in \d+ ms, \d+ fps\n", result.stdout), result.stderr
    with Image.open(tmp_path / "screen.png") as screen:
        assert len(screen.getcolors()) > 100


def script(folder, *steps):
    (folder / "input.txt").write_text("\n".join(steps))
    return ["--input", folder / "input.txt"]


def test_the_real_screen_shows_text_again(kernel, tmp_path):
    steps = script(tmp_path, "expect ok", f"screenshot {tmp_path / 'text.png'}", "down escape")
    assert r2build.run(SCENARIOS, "linger", machine="kernel", options=steps).returncode == 0
    with Image.open(tmp_path / "text.png") as screen:
        assert screen.size == (720, 400)
        assert len(screen.getcolors()) > 1


def test_escape_ends_gfxdemo(tmp_path):
    keys = script(tmp_path, *["wait 100", "key escape"] * 100)
    assert r2build.run(r2build.example("gfxdemo"), "9999", options=keys, timeout=60).returncode == 0


def play_snake(machine, folder):
    """Left alone, the snake eats the food that lies ahead, and hits the wall."""
    return r2build.run(r2build.example("snake"), machine=machine, options=["--floppy", folder])


def test_snake_saves_its_score_as_one_sector(machine, tmp_path):
    score = int(re.match(r"You scored (\d+)", play_snake(machine, tmp_path).stdout)[1])
    assert score >= 1
    assert (tmp_path / "SNAKE.SAV").read_bytes() == struct.pack("<8sI500x", b"r2snake", score)


def test_snake_keeps_a_better_score(tmp_path):
    record = struct.pack("<8sI500x", b"r2snake", 77)
    (tmp_path / "SNAKE.SAV").write_bytes(record)
    assert "The best so far was 77" in play_snake("abi3", tmp_path).stdout
    assert (tmp_path / "SNAKE.SAV").read_bytes() == record


def test_snake_leaves_a_foreign_file_alone(tmp_path):
    (tmp_path / "SNAKE.SAV").write_text("somebody else's")
    assert play_snake("abi3", tmp_path).returncode == 1
    assert (tmp_path / "SNAKE.SAV").read_text() == "somebody else's"
