"""--save-floppy writes an image that other FAT tools accept."""

import shutil
import subprocess

import pytest
from runner_probe import PROBE, REFUSED, names_in

import r2build

FILES = {"A.TXT": b"a", "EMPTY": b"", "SUB/DEEP/B.BIN": bytes(range(256)) * 1000}
FILES |= {f"SUB/F{number}": b"%d" % number for number in range(40)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PROBE, "app.elf")
    for name, contents in FILES.items():
        (tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "files" / name).write_bytes(contents)
    return tmp_path / "files"


def save(*words):
    command = [r2build.R2RUN, "--save-floppy", "disk.img", "--floppy", "files", *words]
    return subprocess.run(command, capture_output=True, text=True)


def read(name):
    return subprocess.run(["mtype", "-i", "disk.img", f"::{name}"], capture_output=True, check=True).stdout


def test_image_is_sound_and_holds_everything():
    assert save("app.elf", "echo", "x").returncode == 0
    subprocess.run(["/sbin/fsck.fat", "-n", "disk.img"], check=True)
    assert {name: read(name) for name in FILES} == FILES
    assert read("INIT.RC") == b"fg app echo x\n"
    program = read("APP.ELF")
    assert program[64:] == PROBE.read_bytes()[64 : len(program)]  # So the harness is off.


def test_own_script_is_kept(folder):
    (folder / "init.rc").write_bytes(b"bg app\n")
    assert "its own INIT.RC" in save("app.elf", "x").stderr
    assert save("app.elf").returncode == 0
    assert read("INIT.RC") == b"bg app\n"


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("long-name.txt", 1, "not an 8.3 name"),
        ("big", 1_150_000, "do not fit"),
        ("app.elf", 1, "already has"),
    ],
)
def test_refusal_leaves_no_image(folder, name, size, cause):
    (folder / name).write_bytes(bytes(size))
    result = save("app.elf")
    assert result.returncode == REFUSED
    assert cause in result.stderr
    assert names_in(folder.parent) == ["app.elf", "files"]


def test_long_program_name_is_refused():
    assert "not an 8.3 name" in save(PROBE).stderr
