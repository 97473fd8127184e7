"""Runs system_test.cpp with a floppy of programs to start."""

import struct
import subprocess

import pytest

import r2build


@pytest.fixture
def floppy(tmp_path):
    quiet = r2build.program("system_quiet_child").read_bytes()
    wide = bytearray(quiet)
    (first_segment,) = struct.unpack_from("<Q", quiet, 32)
    struct.pack_into("<Q", wide, first_segment + 40, 0x200001)  # Its size in memory.
    (tmp_path / "SUB").mkdir()
    files = {
        "CHILD.ELF": r2build.program("system_child").read_bytes(),
        "QUIET.ELF": quiet,
        "SUB/QUIET.ELF": quiet,
        "LARGE.ELF": quiet.ljust(256 * 1024 + 1, b"\0"),
        "CUT.ELF": quiet[:250],
        "WIDE.ELF": wide,
        "TEXT.ELF": b"not a program, though long enough to be taken for one" * 2,
    }
    for name, contents in files.items():
        (tmp_path / name).write_bytes(contents)
    link = [
        "gcc",
        "-nostdlib",
        "-static",
        "-Wl,-Ttext=0x600000",
        "-xassembler",
        "-",
        "-o",
        tmp_path / "BARE.ELF",
    ]
    subprocess.run(link, input=b".globl _start; _start: xor %eax, %eax; int $0x7f\n", check=True)
    return tmp_path


def run(tag, machine, floppy, *options):
    result = r2build.run(
        r2build.program("system_test"), tag, machine=machine, options=["--floppy", floppy, *options]
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_common(machine, floppy):
    assert "All tests passed" in run("[common]", machine, floppy)


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_launches_run_out(machine, floppy):
    assert "All tests passed" in run("[exhaust]", machine, floppy)


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_program_that_is_alone_finds_itself(machine, floppy):
    assert "All tests passed" in run("[solo]", machine, floppy, "--solo")


def test_program_without_the_sdk(machine, floppy):
    assert "All tests passed" in run("[bare]", machine, floppy)


def test_crash(machine, floppy):
    assert "All tests passed" in run("[crash]", machine, floppy)


def test_large_ids(floppy):
    assert "All tests passed" in run("[many]", "abi3", floppy)


def test_power_off(floppy):
    assert run("[power]", "abi3", floppy).endswith("unfinished line")
