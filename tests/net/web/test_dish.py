"""The dish example against a server on loopback, which it reaches by address."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

import r2build
import web
from netns import PATIENCE
from web import GATEWAY

CROWD = 6


@pytest.fixture
def server():
    """Answers /status/N with N, /crowd once CROWD requests wait, and /list with its `list`."""
    state = SimpleNamespace(requests={}, list=b"")
    crowd = threading.Barrier(CROWD)

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            state.requests[self.command, self.path] = SimpleNamespace(headers=self.headers, body=body)
            if self.path == "/crowd":
                crowd.wait(PATIENCE)
            if self.path == "/silent":
                self.rfile.read()
                return
            self.send_response(int(self.path.removeprefix("/status/")) if "/status/" in self.path else 200)
            self.send_header("Location", "/")
            self.end_headers()
            self.wfile.write(state.list if self.path == "/list" else b"")

        do_GET = do_POST = do_PUT = answer  # noqa: N815

    with web.serving(lambda connection: Handler(connection, ("", 0), None)) as state.port:
        state.url = f"http://{GATEWAY}:{state.port}"
        yield state


@pytest.fixture
def dish(tmp_path):
    def run(*args, sockets=(), config="", machine="abi3", options=()):
        (tmp_path / "LIST.JSN").write_text(json.dumps({"sockets": sockets}))
        (tmp_path / "DISH.CFG").write_text(config)
        options = ["--net", "user", "--floppy", tmp_path, *options]
        return r2build.run(r2build.example("dish"), *args, machine=machine, options=options)

    return run


def http_check(name, server, path, codes=(200,)):
    return {
        "id": name,
        "host_name": f"http://{GATEWAY}",
        "port_tcp": server.port,
        "path_http": path,
        "expected_http_code_array": codes,
    }


def test_every_kind_of_check_and_report(dish, server, machine):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        sockets = [
            http_check("page", server, "/"),
            http_check("moved", server, "/status/301", [301, 302]),
            http_check('"broken"\n', server, "/status/500"),
            {"id": "port", "socket_name": "A port", "host_name": GATEWAY, "port_tcp": server.port},
            {"id": "closed", "host_name": GATEWAY, "port_tcp": web.port_of(unused)},
            {"id": "ping", "host_name": GATEWAY, "expected_http_code_array": None},
            {"id": "nothing"},
        ]
        server.list = json.dumps({"sockets": sockets}).encode()
        config = (
            f"\ufeff# Reports\r\nupdateURL = {server.url}/api\r\nwebhookURL = {server.url}/hook\r\n"
            f"target = {server.url}/\r\nname = overridden\r\nhname = X-Key\r\nhvalue = a secret\r\n"
            "timeout = 60"
        )
        result = dish(
            "-config", "DISH.CFG", "-name", "a/b", f"{server.url}/list", config=config, machine=machine
        )

    assert (result.returncode, result.stdout.splitlines()[-1]) == (4, "4 passed, 3 failed")
    results = dict.fromkeys(["page", "moved", "port", "ping"], True)
    results |= dict.fromkeys(['"broken"\n', "closed", "nothing"], False)
    for path in ("/api", "/hook"):
        assert json.loads(server.requests["POST", path].body) == {"dish_results": results}
    assert server.requests["PUT", "/metrics/job/dish_results/instance/a%2Fb"].body.endswith(
        b"\ndish_failed_count 3\n"
    )
    with_key = {
        path for (_, path), request in server.requests.items() if request.headers["X-Key"] == "a secret"
    }
    assert with_key == {"/list", "/api"}


def test_checks_run_at_the_same_time(dish, server):
    sockets = [http_check(str(number), server, "/crowd") for number in range(CROWD)]
    assert dish("-timeout=60", "LIST.JSN", sockets=sockets).returncode == 0


def test_a_silent_endpoint_times_out(dish, server):
    result = dish("-timeout", "1", "-source", "LIST.JSN", sockets=[http_check("slow", server, "/silent")])
    assert (result.returncode, "FAIL slow" in result.stdout, "timed out" in result.stdout) == (4, True, True)


def test_success_is_reported_only_on_request(dish, server):
    sockets = [{"id": "page", "host_name": f"{server.url}/base/", "port_tcp": 1, "path_http": "x"}]
    hook = f"-webhookURL={server.url}/hook"
    result = dish(hook, "-verbose", "-cache", "LIST.JSN", sockets=sockets)
    assert (result.returncode, list(server.requests)) == (0, [("GET", "/base/x")])
    assert (
        result.stdout
        == "dish: not supported, and ignored: -cache\nok   page: status 200\n1 passed, 0 failed\n"
    )

    assert dish(hook, "-machineNotifySuccess", "LIST.JSN", sockets=sockets).returncode == 0
    assert json.loads(server.requests["POST", "/hook"].body) == {"dish_results": {"page": True}}
    refusing = f"-webhookURL={server.url}/status/503"
    assert dish(refusing, "-machineNotifySuccess", "LIST.JSN", sockets=sockets).returncode == 3


def test_https_endpoints_are_verified(dish, tmp_path_factory):
    site = web.Site(web.listen(), web.Identity.create(web.ecdsa_key()))
    with web.nginx(tmp_path_factory.mktemp("nginx"), {"secure": site}):
        result = dish("LIST.JSN", sockets=[{"id": "secure", "host_name": site.url()}])
    assert (result.returncode, "unknown authority" in result.stdout) == (4, True)


def test_the_log_goes_to_com1_and_frames_to_the_console(dish, server):
    with web.listen() as terminal:
        options = ["--serial", f"tcp:{web.port_of(terminal)}"]
        result = dish(
            "-serialLog", "-netDebug", "LIST.JSN", sockets=[http_check("page", server, "/")], options=options
        )
        terminal.settimeout(PATIENCE)
        with terminal.accept()[0] as line, line.makefile("rb") as log:
            assert log.read() == b"1 passed, 0 failed\r\n"
    assert "received" in result.stdout


def test_a_static_address_works(dish, server):
    sockets = [http_check("page", server, "/")]
    assert dish("-ip=10.0.2.77", f"-gw={GATEWAY}", "LIST.JSN", sockets=sockets).returncode == 0


@pytest.mark.parametrize(
    ("args", "config", "code", "message"),
    [
        ((), "", 1, "--webhookURL"),
        (("-colour", "LIST.JSN"), "", 2, "colour"),
        (("-timeout", "soon", "LIST.JSN"), "", 2, "soon"),
        (("-ip", "10.0.2", "LIST.JSN"), "", 2, "-ip"),
        (("A", "B"), "", 2, "more than one source"),
        (("-config", "DISH.CFG"), "# comment\n\ncolour = red\n", 2, "DISH.CFG: line 3"),
        (("-config", "NONE.CFG"), "", 2, "NONE.CFG"),
        (("NONE.JSN",), "", 3, "the source"),
        (("DISH.CFG",), "{", 3, "parse error"),
        (("-config", "DISH.CFG"), "source = LIST.JSN", 3, "no sockets"),
    ],
)
def test_exit_codes(dish, args, config, code, message):
    result = dish(*args, config=config)
    assert (result.returncode, message in result.stdout) == (code, True), result.stdout
