"""What must work alike in the simulator and on the real kernel."""

import os
import select
import signal
import socket
import struct
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from runner_probe import PATIENCE, PROBE, REFUSED, TIMED_OUT, command, names_in, probe, started

from netns import HOST_ADDRESS, TAP, NetworkNamespace, wait_until

SECTOR = b"w" * 512

pytestmark = pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)


def test_arguments(machine):
    longest = "x" * (128 - len("runner_p echo -a #b 'c' é ;d "))
    result = probe(machine, "echo", "-a", "#b", "'c'", "é", ";d", longest[1:])
    assert result.stdout == f"[runner_p][echo][-a][#b]['c'][é][;d][{longest[1:]}]"
    assert (result.returncode, result.stderr) == (0, "")


def test_exit_code(machine):
    assert probe(machine, "exit", "201").returncode == 201


def test_output_is_whole(machine):
    result = subprocess.run(command(machine, "bytes"), capture_output=True)
    assert (result.stdout, result.stderr) == (bytes(range(256)) * 100, b"")


def test_bare_exit_is_an_exit(machine, tmp_path):
    (tmp_path / "gone.txt").touch()
    assert probe(machine, "bare", "42", options=["--floppy", tmp_path]).returncode == 42
    assert names_in(tmp_path) == []


@pytest.mark.parametrize("data", [b"", bytes(range(256)) * 5 + b"no newline"], ids=["empty", "every byte"])
def test_standard_input_reaches_the_program(machine, data):
    result = subprocess.run(command(machine, "cat"), input=data, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"? " + data, b"")


def test_prompt_comes_before_the_input(machine):
    with started(command(machine, "cat"), stdin=subprocess.PIPE) as r2run:
        assert r2run.stdout.read(2) == "? "
        assert r2run.communicate("Ada\n", PATIENCE)[0] == "Ada\n"


def test_input_that_the_program_does_not_read_is_left(machine):
    with PROBE.open("rb") as file:
        subprocess.run(command(machine, "exit", "0"), stdin=file, check=True)
        assert file.tell() == 0


def test_reader_that_leaves_ends_the_run(machine, tmp_path):
    options = ["--floppy", tmp_path, "--solo" if machine == "kernel" else "--trace"]
    with started(command(machine, "babble", options=options), stderr=subprocess.STDOUT) as r2run:
        next(line for line in r2run.stdout if line.startswith("on and on"))
        r2run.stdout.close()
        assert r2run.wait(PATIENCE) == 128 + signal.SIGPIPE
    assert (tmp_path / "SAVED.TXT").read_bytes() == SECTOR


def test_reader_that_stalls_does_not_hold_up_an_interrupt(machine, tmp_path):
    with (
        started(command(machine, "babble", options=["--floppy", tmp_path, "--solo"])) as r2run,
        Path(f"/proc/self/fd/{r2run.stdout.fileno()}").open("wb") as writing_end,
    ):
        wait_until(lambda: not select.select([], [writing_end], [], 0)[1], "the pipe to fill")
        r2run.terminate()
        assert r2run.wait(PATIENCE) == -signal.SIGTERM
    assert (tmp_path / "SAVED.TXT").read_bytes() == SECTOR


def test_floppy_holds_the_folder_and_nothing_else(machine, tmp_path):
    (tmp_path / "b.txt").write_text("b")
    (tmp_path / "init.rc").write_text("shutdown\n")
    assert probe(machine, "list", "/mnt/fat", options=["--floppy", tmp_path]).stdout == "B.TXT INIT.RC "
    assert names_in(tmp_path) == ["b.txt", "init.rc"]


def test_changes_come_back(machine, tmp_path):
    large = bytes(range(251)) * 1000
    for name, contents in {"edit.txt": b"x", "gone.txt": b"x", "old.bin": large, "same.txt": b"x"}.items():
        (tmp_path / name).write_bytes(contents)
    os.utime(tmp_path / "same.txt", (0, 0))
    assert probe(machine, "change", options=["--floppy", tmp_path, "--solo"]).returncode == 0
    files = {str(path.relative_to(tmp_path)): path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert files == {"edit.txt": SECTOR, "NEW.BIN": large, "DIR/INNER.TXT": SECTOR, "same.txt": b"x"}
    assert (tmp_path / "same.txt").stat().st_mtime == 0


def test_name_with_a_slash_stays_inside_the_folder(machine, tmp_path):
    probe(machine, "store", "SUB/X.TXT", options=["--floppy", tmp_path, "--solo"])
    assert names_in(tmp_path) == ["SUB%2FX.TXT"]


def test_cd(machine, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/level1.map").write_text("x")
    assert probe(machine, "list", "/mnt/iso/data", options=["--cd", tmp_path]).stdout == "level1.map "


def test_time_out(machine):
    result = probe(machine, "hang", options=["--timeout", "0.2"])
    assert result.returncode == TIMED_OUT
    assert "timed out" in result.stderr


def test_interrupt_saves_files_and_removes_none(machine, tmp_path):
    (tmp_path / "gone.txt").write_text("precious")
    with started(command(machine, "hang", options=["--floppy", tmp_path, "--solo"])) as r2run:
        assert r2run.stdout.readline() == "hanging\n"
        r2run.terminate()
        assert r2run.wait(PATIENCE) == -signal.SIGTERM
    assert (tmp_path / "SAVED.TXT").read_bytes() == SECTOR
    assert names_in(tmp_path) == ["SAVED.TXT", "gone.txt"]


def test_file_that_both_sides_changed_is_kept_twice(machine, tmp_path):
    (tmp_path / "saved.txt").write_text("old")
    words = command(machine, "hang", options=["--floppy", tmp_path, "--solo"])
    with started(words, stderr=subprocess.PIPE) as r2run:
        assert r2run.stdout.readline() == "hanging\n"
        (tmp_path / "saved.txt").write_text("new")
        r2run.terminate()
        assert "saved.txt has changed on the host" in r2run.communicate(timeout=PATIENCE)[1]
    assert (tmp_path / "saved.txt").read_text() == "new"
    assert (tmp_path / "SAVED.TXT.r2run").read_bytes() == SECTOR


@pytest.mark.parametrize(
    ("how", "number"),
    [
        ("opcode", signal.SIGILL),
        ("after-call", signal.SIGILL),
        ("port", signal.SIGSEGV),
        ("divide", signal.SIGFPE),
        ("null", signal.SIGSEGV),
    ],
)
def test_crash(machine, how, number):
    result = probe(machine, "crash", how)
    assert (result.returncode, result.stdout) == (128 + number, "last words\n")


def test_keys_reach_the_program_and_not_the_shell(machine, tmp_path):
    floppy = tmp_path / "floppy"
    floppy.mkdir()
    (floppy / "A").write_text("keep")
    script = tmp_path / "keys.txt"
    script.write_text(
        f"expect ready\nline rm A\nkey left\ntype {'q' * 40}\nwait 300\nkey esc\ntype {'z' * 100}\n"
    )
    result = probe(machine, "keys", options=["--input", script, "--floppy", floppy])
    typed = "13 93 32 b2 39 b9 2a 1e 9e aa 1c 9c e0 4b e0 cb " + "10 90 " * 40 + "01 81 "
    assert result.stdout == "ready\n" + typed
    assert (floppy / "A").read_text() == "keep"


def test_script_that_is_not_played_out_is_reported(machine, tmp_path):
    (tmp_path / "keys.txt").write_text("expect echo\nexpect never\nkey a\n")
    result = probe(machine, "echo", options=["--input", tmp_path / "keys.txt"])
    assert result.stderr == "r2run: the input script did not get past: expect never\n"


def test_screenshot_keeps_the_last_picture(machine, tmp_path):
    assert probe(machine, "picture", options=["--screenshot", tmp_path / "a.png"]).returncode == 0
    image = Image.open(tmp_path / "a.png").convert("RGB")
    assert image.size == (640, 400)
    ((_, (red, green, blue)),) = image.getcolors()
    assert (red, blue) == (0, 0)
    assert green == pytest.approx(170, abs=2)


def test_graphics_boot(machine):
    assert probe(machine, "screen", options=["--graphics"]).stdout == "1024x768"


def converse(r2run, read, write):
    assert read(1) == b">"
    for byte in b"\x01\r\n\xc0":
        write(bytes([byte]))
        assert read(1) == bytes([byte + 1])
    write(b"\0")
    assert r2run.wait(PATIENCE) == 0


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX], ids=["tcp", "unix"])
def test_serial_socket(machine, tmp_path, family):
    with socket.socket(family) as listener:
        listener.settimeout(PATIENCE)
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else str(tmp_path / "s"))
        listener.listen()
        peer = f"tcp:{listener.getsockname()[1]}" if family == socket.AF_INET else tmp_path / "s"
        words = command(machine, "serial", options=["--serial", peer])
        with started(words) as r2run, listener.accept()[0] as line:
            converse(r2run, line.recv, line.send)


def test_serial_terminal(machine):
    ours, theirs = os.openpty()
    with os.fdopen(ours, "r+b", buffering=0) as line, os.fdopen(theirs, "rb") as far_end:
        words = command(machine, "serial", options=["--serial", os.ttyname(theirs)])
        with started(words, pass_fds=[theirs]) as r2run:
            far_end.close()  # So that a read fails once r2run has ended.
            converse(r2run, line.read, line.write)


def captured(path):
    """The time and bytes of each frame."""
    data = path.read_bytes()
    assert struct.unpack_from("<IHH12xI", data) == (0xA1B2C3D4, 2, 4, 1)
    frames, offset = [], 24
    while offset < len(data):
        seconds, microseconds, length, _ = struct.unpack_from("<4I", data, offset)
        frames.append((seconds + microseconds / 1e6, data[offset + 16 : offset + 16 + length]))
        offset += 16 + length
    return frames


def test_user_network_with_delay_and_capture(machine, tmp_path):
    options = ["--net", "user", "--net-delay", "100", "--pcap", tmp_path / "a.pcap"]
    assert probe(machine, "arp", "10.0.2.2", "1", options=options).stdout == "arp from 10.0.2.2\n"
    (asked, request), (answered, reply) = captured(tmp_path / "a.pcap")
    assert (request[20:22], reply[20:22]) == (b"\0\1", b"\0\2")
    assert answered - asked >= 0.2


def test_total_loss(machine):
    options = ["--net", "user", "--net-loss", "100", "--timeout", "0.5"]
    result = probe(machine, "arp", "10.0.2.2", "5", options=options)
    assert (result.returncode, result.stdout) == (TIMED_OUT, "")


def test_forwarded_port_listens_on_loopback_only(machine):
    with NetworkNamespace() as network:
        options = ["--net", "user", "--forward", "8080:80"]
        words = command(machine, "arp", "10.0.2.2", "1", "more", options=options)
        r2run = network.start(words, stdout=subprocess.PIPE, text=True)
        assert r2run.stdout.readline() == "arp from 10.0.2.2\n"
        with pytest.raises(ConnectionRefusedError):
            network.socket().connect((HOST_ADDRESS, 8080))
        network.socket().connect(("127.0.0.1", 8080))
        assert r2run.stdout.readline() == "protocol 6 port 80\n"


def test_forwarded_port_in_use(machine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = probe(machine, "exit", "0", options=["--net", "user", "--forward", f"{port}:80"])
    assert result.returncode == REFUSED
    assert f"cannot listen on port {port}" in result.stderr


def test_tap(machine):
    with NetworkNamespace() as network:
        # Linux can drop what it sends in the moment after the interface gets its carrier.
        result = network.run(command(machine, "arp", HOST_ADDRESS, "always", options=["--net", f"tap:{TAP}"]))
        assert result.stdout == f"arp from {HOST_ADDRESS}\n"
        result = network.run(command(machine, "exit", "0", options=["--net", "tap:none"]))
        assert "there is no interface 'none'" in result.stderr
