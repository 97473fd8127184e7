"""r2run names what is wrong with a file, before it starts either back end."""

import random
import struct
import subprocess

import pytest
from runner_probe import PROBE, REFUSED

import r2build

BASE = 0x600000


def elf(*, kind=2, machine=62, bits=2, entry=BASE, address=BASE, memory_size=2, segment=1):
    identity = struct.pack("<4sBBB9x", b"\x7fELF", bits, 1, 1)
    header = identity + struct.pack("<HHIQQQIHHH6x", kind, machine, 1, entry, 64, 0, 0, 64, 56, 1)
    return (
        header + struct.pack("<IIQQQQQQ", segment, 7, 120, address, address, 2, memory_size, 1) + b"\x0f\x0b"
    )


def r2run(*words):
    return subprocess.run(
        [r2build.R2RUN, *words], capture_output=True, text=True, errors="replace", timeout=60
    )


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "not an ELF file"),
        (b"#!/bin/sh\n", "not an ELF file"),
        (elf()[:40], "truncated"),
        (elf()[:100], "truncated"),
        (elf()[:-1], "truncated"),
        (elf(bits=1), "not an x86-64"),
        (elf(machine=183), "not an x86-64"),
        (elf(kind=1), "an object file"),
        (elf(kind=3), "not a static executable"),
        (elf(segment=3), "dynamically linked"),
        (elf(address=0x400000), "segment at 0x400000"),
        (elf(memory_size=0x200001), "does not fit: the segment at 0x600000 ends 1 bytes past"),
        (elf(memory_size=2**64 - 1), "does not fit"),
        (elf(memory_size=1), "damaged"),
        (elf(entry=BASE + 2), "entry point"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_executable(tmp_path, contents, cause):
    program = tmp_path / "bad.elf"
    program.write_bytes(contents)
    result = r2run(program)
    assert (result.returncode, result.stdout) == (REFUSED, "")
    assert result.stderr.startswith(f"r2run: {program}: ")
    assert cause in result.stderr


def test_executable_that_just_fits_is_run(tmp_path):
    program = tmp_path / "full.elf"
    program.write_bytes(elf(memory_size=0x200000))
    assert r2run(program).returncode == 128 + 4  # Its one instruction is ud2.


def link_without_the_sdk(tmp_path, assembly, *flags):
    (tmp_path / "bare.s").write_text(f".globl _start\n_start: {assembly}\n")
    program = tmp_path / "bare.elf"
    subprocess.run(["gcc", "-nostdlib", "-static", *flags, tmp_path / "bare.s", "-o", program], check=True)
    return program


PRINT_AND_EXIT = """mov $0x10, %eax; mov $text, %edi; mov $2, %esi; int $0x7f
    xor %eax, %eax; mov $7, %esi; int $0x7f
    .section .rodata; text: .ascii "hi" """


@pytest.mark.parametrize("level", ["1", "2", "3"])
@pytest.mark.parametrize("flags", [[], ["-s"], ["-Wl,--build-id=none"]], ids=str)
def test_headers_below_the_image_are_skipped_as_the_kernel_does(tmp_path, level, flags):
    result = r2run(
        "--abi", level, link_without_the_sdk(tmp_path, PRINT_AND_EXIT, "-Wl,-Ttext=0x600000", *flags)
    )
    assert (result.returncode, result.stdout, result.stderr) == (7, "hi", "")


def test_data_below_the_image_is_refused(tmp_path):
    flags = ["-Wl,-Ttext=0x600000", "-Wl,--section-start=.rodata=0x400200"]
    assert "segment at 0x400000" in r2run(link_without_the_sdk(tmp_path, PRINT_AND_EXIT, *flags)).stderr


def test_alignment_check_flag_stays_with_the_program(tmp_path):
    assembly = "pushf; orl $0x40000, (%rsp); popf\n" + PRINT_AND_EXIT
    assert r2run("--trace", link_without_the_sdk(tmp_path, assembly, "-Wl,-Ttext=0x600000")).returncode == 7


def test_every_cut_of_a_real_program_is_refused(tmp_path):
    whole = PROBE.read_bytes()
    program = tmp_path / "cut.elf"
    for length in [len(whole) - 1, *random.Random(1).sample(range(4, len(whole)), 20)]:
        program.write_bytes(whole[:length])
        assert "truncated" in r2run(program).stderr, length


def test_missing_file_and_folder(tmp_path):
    assert "No such file" in r2run(tmp_path / "none.elf").stderr
    assert "Is a directory" in r2run(tmp_path).stderr


def test_kernel_image_must_be_a_cd():
    result = r2run("--kernel", PROBE, PROBE)
    assert result.returncode == REFUSED
    assert "not an ISO image" in result.stderr


def test_foreign_program_on_the_real_kernel_needs_a_time_limit(tmp_path):
    program = tmp_path / "foreign.elf"
    program.write_bytes(elf())
    assert "Give --timeout" in r2run("--kernel", "unread.iso", program).stderr


def test_help():
    result = r2run("--help")
    assert result.returncode == 0
    assert "--floppy DIR" in result.stdout
