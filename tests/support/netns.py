"""A private network for one test: a namespace that holds a loopback and a TAP device, and no route out.

    with NetworkNamespace() as network:
        server = network.listen()  # a socket inside the namespace, used from this process
        network.run([r2run, "--net", f"tap:{TAP}", program, HOST_ADDRESS, server.getsockname()[1]])

It lives in a user namespace, so it needs no privileges.
"""

import contextlib
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

TAP = "tap0"
HOST_ADDRESS = "10.3.4.1"
HOST_MAC = "02:00:00:00:04:01"
GUEST_ADDRESS = "10.3.4.2"
NETMASK = "255.255.255.0"

PATIENCE = 60  # Seconds; only a failing test waits this long.
UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]

# Keeps the namespace alive. A socket stays in the namespace where it was made, whoever holds it.
SOCKET_FACTORY = """
import socket
channel = socket.socket(fileno=0)
channel.send(b"ready")
while request := channel.recv(64):
    with socket.socket(*map(int, request.split())) as made:
        socket.send_fds(channel, [b"socket"], [made.fileno()])
"""


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def stop(process: subprocess.Popen) -> None:
    """Asks first, so that a process can end its own children."""
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class NetworkNamespace(contextlib.ExitStack):
    """Ends every process and closes every socket that it gave out when it is left."""

    def __enter__(self) -> "NetworkNamespace":
        trial = subprocess.run(
            [*UNSHARE, "/sbin/ip", "tuntap", "add", TAP, "mode", "tap"], capture_output=True, text=True
        )
        if trial.returncode != 0:
            pytest.skip(f"this user cannot make a namespace with a TAP device: {trial.stderr.strip()}")

        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.enter_context(self._channel)
        with theirs:
            self._holder = subprocess.Popen([*UNSHARE, sys.executable, "-ISc", SOCKET_FACTORY], stdin=theirs)
        self.callback(stop, self._holder)
        assert self._channel.recv(64) == b"ready"

        self.ip(
            "link set lo up",
            f"tuntap add {TAP} mode tap",
            f"link set {TAP} address {HOST_MAC} addrgenmode none",  # No IPv6 chatter.
            f"address add {HOST_ADDRESS}/24 dev {TAP}",
            f"link set {TAP} up",
        )
        return self

    def command(self, arguments: Sequence[object]) -> list[str]:
        """The command line that runs `arguments` inside the namespace."""
        enter = ["nsenter", f"--target={self._holder.pid}", "--user", "--net", "--preserve-credentials"]
        return [*enter, *map(str, arguments)]

    def run(self, arguments: Sequence[object], **options: Any) -> subprocess.CompletedProcess:
        """`subprocess.run` inside the namespace; by default it captures text."""
        defaults = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(self.command(arguments), **(defaults | options))

    def start(self, arguments: Sequence[object], **options: Any) -> subprocess.Popen:
        """`subprocess.Popen` inside the namespace."""
        process = self.enter_context(subprocess.Popen(self.command(arguments), **options))
        self.callback(stop, process)
        return process

    def ip(self, *commands: str) -> None:
        result = self.run(["/sbin/ip", "-batch", "-"], input="\n".join(commands) + "\n")
        assert result.returncode == 0, result.stderr

    def socket(self, kind: int = socket.SOCK_STREAM, family: int = socket.AF_INET, protocol: int = 0):
        self._channel.send(b"%d %d %d" % (family, kind, protocol))
        _, (descriptor,), _, _ = socket.recv_fds(self._channel, 64, 1)
        made = self.enter_context(socket.socket(fileno=descriptor))
        made.settimeout(PATIENCE)
        return made

    def listen(self, port: int = 0):
        """A TCP listener on the host's end of the TAP device."""
        listener = self.socket()
        listener.bind((HOST_ADDRESS, port))
        listener.listen(64)
        return listener

    def start_dnsmasq(self, folder: Path, *options: str) -> Path:
        """Leases GUEST_ADDRESS and answers only the names in `options`. Returns the path of its log."""
        log = folder / "dnsmasq.log"
        with log.open("w") as output:
            self.start(
                [
                    "/usr/sbin/dnsmasq",
                    "--no-daemon",
                    "--conf-file=/dev/null",
                    "--no-resolv",
                    "--no-hosts",
                    "--local=/#/",
                    "--no-ping",
                    "--log-queries",
                    "--leasefile-ro",
                    "--dhcp-authoritative",
                    f"--dhcp-range={GUEST_ADDRESS},{GUEST_ADDRESS},{NETMASK},1h",
                    *options,
                ],
                stderr=output,
            )
        wait_until(lambda: "IP range" in log.read_text(), f"dnsmasq to start, see {log}")
        return log
