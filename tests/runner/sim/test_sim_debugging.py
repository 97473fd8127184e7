"""Crash reports, the trace, injected errors and gdb."""

import os
import re
import signal
import subprocess

import pytest
from sim_scenarios import PROGRAM, assemble, run

import r2build

SOURCE = (r2build.SOURCE / "tests/runner/sim/scenarios.cpp").read_text().splitlines()
CRASHING_LINE = next(number for number, line in enumerate(SOURCE, 1) if "The line that crashes" in line)


def test_crash_report_has_cause_backtrace_and_last_calls():
    result = run("crash", "0x12340")
    assert (result.returncode, result.stdout) == (128 + signal.SIGSEGV, "")
    assert "SIM_SCEN.ELF (pid 4) crashed: write to unmapped address 0x12340\n" in result.stderr
    frames = re.findall(r"#\d+ +0x\w+ in (.*)", result.stderr)
    assert re.fullmatch(rf"inlined_store at .*scenarios\.cpp:{CRASHING_LINE}", frames[0])
    assert re.search(r"faulty\(unsigned long\).* at .*scenarios\.cpp", frames[1])
    assert any(frame.startswith("main at") for frame in frames)
    assert 'chdir(path="BEFORE") = file_not_found' in result.stderr


def test_stripped_program_still_gets_a_report(tmp_path):
    subprocess.run(["strip", "-o", tmp_path / "a.elf", PROGRAM], check=True)
    result = r2build.run(tmp_path / "a.elf", "crash", "0")
    assert result.returncode == 128 + signal.SIGSEGV
    assert len(re.findall(r"#\d+ +0x6\w+ in \?\?", result.stderr)) >= 3


@pytest.mark.parametrize(
    ("code", "cause", "number"),
    [
        ("b8270000000f05c3", "Linux system call 39", signal.SIGSYS),
        ("64488b042528000000c3", "read of unmapped address 0x28", signal.SIGSEGV),
        ("31c0ffd0c3", "jump to unmapped address 0x0", signal.SIGSEGV),
        ("8a04250000a000c3", "read of unmapped address 0xa00000", signal.SIGSEGV),
        ("cd20c3", "protection fault", signal.SIGSEGV),
        ("ecc3", "protection fault", signal.SIGSEGV),
        ("0f0b", "invalid instruction", signal.SIGILL),
        ("31c9f7f1c3", "division by zero", signal.SIGFPE),
        ("ccc3", "breakpoint", signal.SIGTRAP),
        ("31e450", "write to unmapped address 0xfffffffffffffff8", signal.SIGSEGV),
    ],
)
def test_fault(code, cause, number):
    result = run("execute", code)
    assert (result.returncode, result.stdout) == (128 + number, "")
    assert f"crashed: {cause}" in result.stderr


def test_32_bit_linux_call_faults():
    """Its signal depends on whether the host has such calls at all."""
    result = run("execute", "b814000000cd80c3")
    assert result.returncode > 128
    assert "crashed" in result.stderr


def test_buffer_that_runs_off_the_end_of_memory_crashes_level_1():
    result = run("call", "0x02", "1", "0x9ffffe", level=1)
    assert result.returncode == 128 + signal.SIGSEGV
    assert "the kernel ran into unmapped memory at 0xa00000" in result.stderr


@pytest.mark.parametrize("scenario", ["recurse", "recurse_widely"])
def test_stack_overflow_is_caught_where_it_happens(scenario):
    result = run(scenario)
    assert result.returncode == 128 + signal.SIGSEGV
    assert re.search(r"crashed: stack overflow\n +#0 .*recurse", result.stderr)
    assert len(result.stderr.splitlines()) < 30


def test_foreign_stack_overflow_is_caught_before_it_reaches_the_image(tmp_path):
    result = r2build.run(assemble(tmp_path / "a.elf", "call _start"))
    assert "crashed: stack overflow" in result.stderr


def test_abort_shows_where():
    result = run("abort")
    assert result.returncode == 128 + signal.SIGABRT
    assert re.search(r"aborted\n.* in main at", result.stderr, re.DOTALL)


def test_time_out_shows_where():
    result = r2build.run(PROGRAM, "wait", timeout=1)
    assert result.returncode == 124
    assert re.search(r"timed out\n.*wait_for_ever.*sleep\(milliseconds=1000\)", result.stderr, re.DOTALL)


def test_trace_decodes_calls_and_leaves_the_output_alone():
    result = run("call", "0x1a", "440", "2", options=["--trace"])
    assert result.stdout == "result=0\nwritten=0\n"
    lines = result.stderr.splitlines()
    assert "play_freq(hertz=440, milliseconds=2) = 0" in lines
    assert 'print(text="result=0\\n") = 0' in lines
    assert lines[-1] == "exit(code=0)"


def test_trace_shows_what_a_call_wrote_and_who_made_it():
    assert "{width=80, height=25, pitch=160, bpp=16}" in run("call", "0x16", "@", options=["--trace"]).stderr
    assert "[pid 5] chdir(" in run("watch_crash", options=["--trace"]).stderr


@pytest.mark.parametrize(("suffix", "failures"), [("", [True] * 3), ("@2", [False, True, False])])
def test_injected_error(suffix, failures):
    result = run("clock", options=["--inject", f"rtc_read=invalid_input{suffix}"])
    assert [line == "invalid_input" for line in result.stdout.splitlines()] == failures


def test_injected_call_has_no_effect_and_is_marked(tmp_path):
    options = ["--floppy", tmp_path, "--trace", "--inject", "write_file=filesystem_error"]
    result = run("call", "0x21", "/mnt/fat/A", "@", options=options)
    assert re.search(r'write_file\(path="/mnt/fat/A", .* = filesystem_error \(injected\)', result.stderr)
    assert list(tmp_path.iterdir()) == []


def test_injection_that_never_applied_is_reported():
    assert (
        "had no effect: the call was made 3 times"
        in run("clock", options=["--inject", "rtc_read=invalid_input@4"]).stderr
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("rtc_read", "is not CALL=ERROR"),
        ("open=busy", "there is no call 'open'"),
        ("malloc=busy", "malloc has no error 'busy'; it has failed"),
        ("malloc=failed@0", "is not a number from 1"),
        ("malloc=failed@", "is not a number from 1"),
        ("kill=file_not_found", "kill needs --abi 2"),
    ],
)
def test_bad_injection_is_refused(rule, message):
    result = run("clock", level=1, options=["--inject", rule])
    assert (result.returncode, result.stdout) == (125, "")
    assert message in result.stderr


def start_gdb(*words, level=3):
    command = [r2build.R2RUN, "--abi", str(level), "--gdb", PROGRAM, *words]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


def finish_gdb(process, *commands):
    output = process.communicate("".join(f"{command}\n" for command in commands), timeout=120)[0]
    return process.returncode, output


@pytest.mark.parametrize("level", [1, 3])
def test_gdb_stops_at_main_steps_over_a_call_and_stops_at_the_crash(level):
    steps = ["print argv[1]", "break crash", "continue", "next", "next", "continue", "backtrace", "continue"]
    code, output = finish_gdb(start_gdb("crash", "0", level=level), *steps)
    assert re.search(r'\$1 = 0x\w+ "crash"', output)
    assert re.search(
        r"Breakpoint 1, .*call\(number::chdir.*\n\(gdb\) \d+\s+(path = |faulty)", output, re.DOTALL
    )
    assert re.search(r"received signal SIGSEGV.*#0 .*faulty.* in main \(", output, re.DOTALL)
    assert code == 128 + signal.SIGSEGV


def test_gdb_reads_and_changes_the_program():
    steps = ["print (int) strlen(argv[1])", "print $mxcsr", "print *(int*) 0"]
    code, output = finish_gdb(
        start_gdb("call", "0x1a", "0x500"), *steps, "set var argv[3][2] = '0'", "continue"
    )
    assert "$1 = 4" in output
    assert "$2 = [ IM DM ZM OM UM PM ]" in output
    assert "Cannot access memory at address 0x0" in output
    assert re.search(rf"result={0xFC}\n.*exited normally", output, re.DOTALL)
    assert code == 0


def test_ctrl_c_stops_a_sleeping_program_in_gdb_and_leaving_gdb_ends_it():
    process = start_gdb("input")
    process.stdin.write("continue\n")
    process.stdin.flush()
    while "ready=1" not in (line := process.stdout.readline()):
        assert line
    os.killpg(process.pid, signal.SIGINT)
    code, output = finish_gdb(process, "backtrace")
    assert re.search(r"received signal SIGINT.*read_input", output, re.DOTALL)
    assert code == 128 + signal.SIGKILL
