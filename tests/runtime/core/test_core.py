"""What programs print, read and exit with."""

import datetime
import json
import re
import subprocess

import pytest

import r2build

SCENARIO = r2build.program("scenario")


def test_hello_shows_the_arguments_the_system_and_the_time(machine):
    before = datetime.datetime.now(datetime.UTC)
    result = r2build.run(r2build.example("hello"), "one", "two", machine=machine)
    after = datetime.datetime.now(datetime.UTC)

    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    assert lines[0] == "Hello from C++ on r2!"
    assert lines[2:4] == ["argv[1] = one", "argv[2] = two"]
    level = 1 if machine == "kernel" else machine.removeprefix("abi")
    assert re.fullmatch(rf"system: root@rourex, kernel v[\d.]+, ABI level {level}", lines[4])
    shown = datetime.datetime.fromisoformat(lines[6].removeprefix("clock:").strip() + "Z")
    slack = datetime.timedelta(seconds=2)
    assert before - slack <= shown <= after + slack


@pytest.mark.parametrize(("kind", "limit"), [("console", 5), ("puts", 8), ("print", 55)])
def test_a_program_pays_only_for_what_it_uses(kind, limit, tmp_path):
    program = r2build.program(f"size_{kind}")
    subprocess.run(["strip", "-o", tmp_path / "stripped", program], check=True)
    assert (tmp_path / "stripped").stat().st_size <= limit * 1024
    assert r2build.run(program).stdout.startswith("Hello from C++ on r2!")


def test_text_arrives_whole_and_in_order(machine):
    command = [r2build.R2RUN, *r2build.machine_options(machine), "--timeout", "120", SCENARIO, "print"]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert result.stdout.split(b"\n") == [
        b"nul\0tab\tcr\rcrlf\r",
        "é日本\x1b[1m".encode() + b"\xff",
        b"1234567",
        b"0.1 0.667 1.000000e+100 0x1.8p+0 1e-4000",
        "***é*** 0xff true {} Is a directory".encode(),
        b"runtime 0X1P-1",
        f"{1e-300:.400f}".encode(),
        b"x" * 1000,
        b"no newline",
    ]


ENDINGS = {
    "exit": (7, r"\[hook\]"),
    "_Exit": (8, r"\[hook\]"),
    "abort": (134, r"\[hook\]Aborted\n"),
    "handler": (134, r"\[handler\]\[hook\]Aborted\n"),
    "raise": (143, r"\[hook\]"),
    "throw": (134, r"\[hook\]uncaught exception: out of cheese\n"),
    "throw_int": (134, r"\[hook\]uncaught exception of mangled type i\n"),
    "value": (134, r"\[hook\]value\(\) of a failed Result: Is a directory\n"),
    "abi_value": (134, r"\[hook\]value\(\) of a failed Result: busy\n"),
    "terminate": (134, r"\[hook\]terminate called without an active exception\n"),
    "assert": (134, r"\[hook\].*scenario.cpp:\d+: .*: Assertion `1 \+ 1 == 3' failed.\n"),
    "format": (134, r"\[hook\]r2::print: negative width\n"),
    "free": (134, r"\[hook\]double free\n"),
    "exhaust": (134, r"\[hook\]uncaught exception: std::bad_alloc\n"),
}


def check_ending(name, machine):
    status, output = ENDINGS[name]
    result = r2build.run(SCENARIO, name, "hooked", machine=machine)
    assert re.fullmatch(r"\[before\]" + output, result.stdout), result.stderr
    assert result.returncode == status


@pytest.mark.parametrize("name", ENDINGS)
def test_every_ending_flushes_runs_the_hooks_and_says_why(name):
    check_ending(name, "abi1")


@pytest.mark.parametrize("name", ["throw", "assert"])
def test_endings_on_the_real_kernel(name, kernel):
    check_ending(name, "kernel")


def test_clock_leaves_out_the_time_before_the_program(kernel):
    assert r2build.run(SCENARIO, "clock", machine="kernel").stdout == "true\n"


def test_wprintf_writes_utf_8():
    assert r2build.run(SCENARIO, "wide").stdout == "€ 3 é\n"


def test_borrowed_memory_is_returned_at_exit():
    result = r2build.run(SCENARIO, "borrow", machine="abi1", options=["--trace"])
    assert result.returncode == 0
    taken = re.findall(r"\bmalloc\(.*= (0x[0-9a-f]+)", result.stderr)
    assert len(taken) == 2
    assert sorted(re.findall(r"\bfree\(.*?(0x[0-9a-f]+)", result.stderr)) == sorted(taken)


def test_cin_reads_an_echoed_line_until_the_end_of_input(machine, tmp_path):
    script = tmp_path / "keys"
    script.write_text(
        "expect name?\ntype Adx\nkey backspace\ntype a L\nkey enter\n"
        "expect numbers?\ntype 40 2\nkey enter\nkey ctrl+d\n"
    )
    result = r2build.run(SCENARIO, "read", machine=machine, options=["--input", script])
    assert result.stdout == "name? Adx\b \ba L\nnumbers? 40 2\n<Ada L> 42\n", result.stderr


def test_seeds_differ_between_boots_without_rdrand(kernel):
    seeds = {int(r2build.run(SCENARIO, "seed", machine="kernel").stdout) for _ in range(2)}
    assert len(seeds) == 2


def test_a_flag_parser_takes_options_from_a_file(machine, tmp_path):
    text = '\ufeffname = Ada L\r\nport = 80\r\nverbose\r\ndata = {"pi": [3.14, "é"]}'
    (tmp_path / "APP.CFG").write_bytes(text.encode())
    arguments = ["--port=8080", "@app.cfg", "@@home"]
    result = r2build.run(
        r2build.program("flags"), *arguments, machine=machine, options=["--floppy", tmp_path]
    )
    assert json.loads(result.stdout) == {
        "name": "Ada L",
        "port": 8080,
        "verbose": True,
        "data": {"pi": [3.14, "é"]},
        "rest": ["@home"],
    }


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("@BAD.CFG", "BAD.CFG: line 2: expected key = value: port 80"),
        ("@NONE.CFG", "NONE.CFG: No such file or directory"),
    ],
)
def test_a_faulty_options_file_is_named(argument, message, tmp_path):
    (tmp_path / "BAD.CFG").write_text("verbose\nport 80\n")
    result = r2build.run(r2build.program("flags"), argument, options=["--floppy", tmp_path])
    assert (result.returncode, result.stdout) == (2, message + "\n")
