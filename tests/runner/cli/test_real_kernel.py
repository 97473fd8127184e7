"""What only `r2run --kernel` does."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from runner_probe import PATIENCE, PROBE, REFUSED, TIMED_OUT, command, names_in, probe, started

import r2build
from netns import NetworkNamespace, wait_until

pytestmark = pytest.mark.usefixtures("kernel")


def test_crash_shows_the_screen():
    report = probe("kernel", "crash", "opcode").stderr
    assert report.startswith("r2run: crashed: invalid opcode")
    assert "last words" in report
    assert "::crash(" in report.splitlines()[1]


@pytest.mark.parametrize(
    ("how", "cause"), [("null", "page fault"), ("divide", "division by zero"), ("opcode", "invalid opcode")]
)
def test_crash_is_located_even_in_a_graphics_mode(how, cause):
    lines = probe("kernel", "crash", how, "in-graphics").stderr.splitlines()
    assert lines[0].endswith(cause)
    assert "::crash(" in lines[1]
    assert "in main" in lines[2] or "in __r2_start" in lines[2]
    assert lines[-1] == "The screen is in a graphics mode."


def test_bare_print_is_shown():
    result = probe("kernel", "bare", "0")
    assert result.stdout == "reported\n"
    assert result.stderr.splitlines()[1:] == ["bare"]


def test_program_that_talks_of_faults_has_not_crashed():
    assert probe("kernel", "wolf").returncode == 0


@pytest.fixture
def foreign(tmp_path):
    program = tmp_path / "foreign.elf"
    subprocess.run(["objcopy", "--rename-section", ".r2.harness=.other", PROBE, program], check=True)
    return program


def test_boot_loader_takes_none_of_a_foreign_programs_time(foreign):
    result = r2build.run(foreign, "hang", machine="kernel", options=["--timeout", "0.001"])
    assert result.returncode == TIMED_OUT
    assert "Kernel Loaded" in result.stderr


def test_program_without_a_harness_is_seen_on_the_screen(tmp_path, foreign):
    floppy = tmp_path / "floppy"
    floppy.mkdir()
    # It takes a crash to end such a run without waiting.
    result = r2build.run(foreign, "crash", "opcode", machine="kernel", options=["--floppy", floppy])
    assert result.stdout == ""  # With the flag unset, the program has used no debug port.
    assert "last words" in result.stderr
    assert names_in(floppy) == []


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_behind(tmp_path, number):
    with started(
        command("kernel", "hang", options=["--solo"]),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as r2run:
        assert r2run.stdout.readline() == "hanging\n"
        (qemu,) = Path(f"/proc/{r2run.pid}/task/{r2run.pid}/children").read_text().split()
        r2run.send_signal(number)
        assert r2run.wait(PATIENCE) == -number
    wait_until(lambda: not is_running(qemu), "QEMU to end")
    assert names_in(tmp_path) == []


def test_gdb_stops_at_main():
    with NetworkNamespace() as network:
        r2run = network.start(command("kernel", "exit", "7", options=["--gdb"]), stderr=subprocess.PIPE)
        assert b"target remote 127.0.0.1:1234" in r2run.stderr.readline()
        steps = ["target remote 127.0.0.1:1234", "hbreak main", "continue", "print $rdi", "detach"]
        gdb = network.run(["gdb", "-batch", "-nx", *(f"-ex={step}" for step in steps), PROBE])
        assert "$1 = 3" in gdb.stdout
        assert r2run.wait(PATIENCE) == 7


def test_missing_qemu_is_named():
    result = subprocess.run(
        command("kernel", "exit", "0"), env={"PATH": "/none"}, capture_output=True, text=True
    )
    assert result.returncode == REFUSED
    assert "package qemu-system-x86" in result.stderr


def test_qemus_own_complaint_is_passed_on():
    result = probe("kernel", "exit", "0", options=["--cpu", "nonesuch"])
    assert result.returncode == REFUSED
    assert "nonesuch" in result.stderr


def test_cd_that_does_not_boot(tmp_path):
    subprocess.run(["xorrisofs", "-quiet", "-o", tmp_path / "data.iso", PROBE], check=True)
    result = probe("kernel", "exit", "0", options=["--kernel", tmp_path / "data.iso"])
    assert result.returncode == REFUSED
    assert "does not boot" in result.stderr


def test_time_out_shows_the_screen():
    result = probe("kernel", "hang", options=["--timeout", "1"])
    assert result.returncode == TIMED_OUT
    assert "in _start" in result.stderr
    assert "Starting shell" in result.stderr
