"""Runs our executables in true ring 3 on QEMU's baseline CPU, which needs no kernel image. See stub.cpp."""

import subprocess

import pytest

import r2build


def boot(program):
    machine = ["qemu-system-x86_64", "-nodefaults", "-no-reboot", "-accel", "tcg", "-cpu", "qemu64"]
    ports = ["-display", "none", "-debugcon", "stdio", "-device", "isa-debug-exit,iobase=0xf4"]
    # QEMU splits the module's path at spaces and commas, so it gets the bare name.
    files = ["-kernel", r2build.host_program("boot_stub"), "-initrd", program.name]
    return subprocess.run(
        [*machine, *ports, *files],
        cwd=program.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        timeout=500,
    ).stdout


def test_standard_library():
    output = boot(r2build.program("test_stdlib"))
    assert "All tests passed" in output
    assert output.endswith("[exit 000]\n")


@pytest.mark.parametrize(
    ("instruction", "ending"),
    [
        ("mov $7, %esi", "[exit 007]"),
        ("mov %fs:0x28, %rbx", "[fault 014]"),
        ("out %al, $0x80", "[fault 013]"),
        ("syscall", "[fault 006]"),
        ("vzeroall", "[fault 006]"),
        ("popcnt %eax, %ebx", "[fault 006]"),
    ],
)
def test_stub_is_as_strict_as_r2(tmp_path, instruction, ending):
    source = f".globl _start\n_start: {instruction}\nxor %eax, %eax\nint $0x7f\n"
    link = ["gcc", "-xassembler", "-", "-nostdlib", "-static", "-Wl,-Ttext-segment=0x600000"]
    subprocess.run([*link, "-o", tmp_path / "a.elf"], input=source, text=True, check=True)
    assert boot(tmp_path / "a.elf") == ending + "\n"
