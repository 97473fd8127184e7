"""curl against the httpd example."""

import contextlib
import random
import socket
import subprocess

import pytest

import r2build
import web
from netns import PATIENCE, stop

HTTPD = r2build.example("httpd")
DATA = random.Random(1).randbytes(100_000)


@contextlib.contextmanager
def httpd(folder, machine):
    """Gives the port of the host's loopback that leads to it."""
    floppy, disc = folder / "floppy", folder / "disc"
    files = {
        floppy / "DATA.BIN": DATA,
        floppy / "NOTE.TXT": b"hello\n",
        floppy / "EMPTY": b"",
        floppy / "SUB/A&B.TXT": b"inner",
        floppy / "SITE/INDEX.HTM": b"<p>home",
        disc / "SECRET.TXT": b"secret",
    }
    for path, contents in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    with web.listen() as free:
        port = web.port_of(free)
    options = [
        "--net",
        "user",
        "--forward",
        f"{port}:8080",
        "--floppy",
        floppy,
        "--cd",
        disc,
        "--timeout",
        "300",
    ]
    command = [r2build.R2RUN, *r2build.machine_options(machine), *options, HTTPD, "8080"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("Serving /mnt/fat")
            yield port
        finally:
            stop(process)
            print(process.stdout.read())  # Its log, which pytest shows for a failure.


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with httpd(tmp_path_factory.mktemp("httpd"), "abi3") as port:
        yield port


def curl(port, *paths, options=()):
    urls = [f"http://127.0.0.1:{port}{path}" for path in paths]
    command = [
        "curl",
        "-q",
        "-sS",
        "--fail-early",
        "--noproxy",
        "*",
        "--path-as-is",
        "-m",
        "120",
        *options,
        *urls,
    ]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def status(port, path, *options):
    return int(curl(port, path, options=["-o", "/dev/null", "-w", "%{http_code}", *options]))


def test_files_arrive_whole_on_one_connection(tmp_path, machine):
    with httpd(tmp_path, machine) as port:
        paths = ("/DATA.BIN", "/note.txt", "/EMPTY", "/sub/a%26b.txt")
        assert curl(port, *paths, options=["-w", "[%{num_connects}]"]) == DATA + b"[1]hello\n[0][0]inner[0]"
        assert status(port, "/../iso/SECRET.TXT") == 404


def test_a_head_describes_the_file(port):
    head = curl(port, "/NOTE.TXT", options=["--head"])
    assert b"Content-Length: 6\r\n" in head
    assert b"Content-Type: text/plain" in head


def test_directories(port):
    assert b'<a href="SUB/">SUB/</a>' in curl(port, "/")
    assert b'<a href="A%26B.TXT">A&#38;B.TXT</a>' in curl(port, "/sub", options=["--location"])
    assert curl(port, "/site/") == b"<p>home"


@pytest.mark.parametrize(
    "path",
    [
        "/../iso/SECRET.TXT",
        "/SUB/../../iso/SECRET.TXT",
        "/%2e%2e/iso/SECRET.TXT",
        "/..%2fiso/SECRET.TXT",
        "/..%5ciso/SECRET.TXT",
        "/..%20/iso/SECRET.TXT",
        "/.../iso/SECRET.TXT",
        "//mnt/iso/SECRET.TXT",
        "/NOTE.TXT%00",
        "/NOTE.TXTX",
        "/NOTE.TXT/x",
        "/" + "a/" * 200,
    ],
    ids=lambda path: path[:30],
)
def test_nothing_else_is_served(port, path):
    assert status(port, path) in (400, 404)


def test_uploads_are_refused(port, tmp_path):
    (tmp_path / "upload").write_bytes(DATA)
    assert status(port, "/NOTE.TXT", "--upload-file", tmp_path / "upload", "-H", "Expect:") == 405
    assert curl(port, "/NOTE.TXT") == b"hello\n"


def test_more_clients_than_places_are_all_served(port, tmp_path):
    options = ["--parallel", "--parallel-immediate", "--parallel-max", "24", "-o", tmp_path / "#1"]
    curl(port, "/DATA.BIN?[1-24]", options=options)
    assert [file.read_bytes() == DATA for file in tmp_path.iterdir()] == [True] * 24


def test_silent_and_vanishing_clients_disturb_nobody(port):
    with contextlib.ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE)) for _ in range(4)
        ]
        clients[0].sendall(b"GET /DATA.BIN HTTP/1.1\r\nHost: a\r\n\r\n")
        clients[0].recv(10)
        clients[0].close()
        clients[1].sendall(b"GET /DATA")
        assert curl(port, "/NOTE.TXT") == b"hello\n"


def test_failures_to_start_are_explained():
    assert r2build.run(HTTPD, "65536").returncode == 2
    result = r2build.run(HTTPD)
    assert (result.returncode, "network card" in result.stdout) == (1, True)
