"""TCP against lwIP: instructions on the host, and transfers with Linux's TCP over a TAP device.

The host times every transfer. Each has a network namespace of its own.
"""

import contextlib
import dataclasses
import fcntl
import os
import re
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from rows import Row

import netns
import r2build

OURS, LWIP, QUICK_LWIP = "bench_tcp_ours", "bench_tcp_lwip", "bench_tcp_lwip_quick"
PEER_NAMES = {LWIP: "lwIP", QUICK_LWIP: "lwIP, timers 25 times faster"}

# In MB/s, derived: 16 segments a tick at level 3; r2net's window or single segment each 10 ms round trip.
KERNEL_CEILING = 23.4
R2NET_CEILINGS = {"download": 1.64, "upload": 0.146}
LEVEL_1_CEILING_KB = 48

TIE = "Both are held to the same 128 KiB a round trip, or by Linux as the sender; either may lead in one run."

CHUNK = 65_536
MESSAGE = 20_000


@dataclasses.dataclass(frozen=True)
class Case:
    work: str
    round_trip_ms: int = 0
    loss_percent: int = 0
    seconds: float = 2
    connections: int = 1
    size: int = CHUNK
    machine: str = "abi3"


@contextlib.contextmanager
def connections_from(client: str, case: Case) -> Iterator[list[socket.socket]]:
    with netns.NetworkNamespace() as network:
        listener = network.listen()
        network.start(
            [
                r2build.R2RUN,
                *r2build.machine_options(case.machine),
                *("--net", f"tap:{netns.TAP}", "--seed", 1, "--timeout", 120),
                *("--net-delay", case.round_trip_ms // 2, "--net-loss", case.loss_percent),
                r2build.program(client),
                *(case.work, listener.getsockname()[1], case.connections, case.size),
            ],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
        )
        connections = [network.enter_context(listener.accept()[0]) for _ in range(case.connections)]
        for connection in connections:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connections


def move_bytes(connection: socket.socket, case: Case, until: float) -> int:
    """Sends or receives until the deadline. Returns how much more has arrived, at either end."""

    def queued() -> int:
        return int(struct.unpack("i", fcntl.ioctl(connection, termios.TIOCOUTQ, bytes(4)))[0])

    moved = queued()
    buffer = bytearray(4 * CHUNK)
    with contextlib.suppress(TimeoutError):
        while (left := until - time.monotonic()) > 0:
            connection.settimeout(left)
            moved += connection.send(buffer) if case.work == "download" else connection.recv_into(buffer)
    return moved - queued()


def throughput(client: str, case: Case) -> float:
    """MB/s over all connections, after a quarter as long to get up to speed."""
    with connections_from(client, case) as connections, ThreadPoolExecutor(len(connections)) as pool:

        def rate_over(seconds: float) -> float:
            start = time.monotonic()
            moved = sum(pool.map(lambda each: move_bytes(each, case, start + seconds), connections))
            return moved / (time.monotonic() - start) / 1e6

        rate_over(case.seconds / 4)
        return rate_over(case.seconds)


def time_exchanges(connection: socket.socket, until: float) -> list[float]:
    times = []
    while (start := time.monotonic()) < until:
        connection.sendall(bytes(MESSAGE))
        if len(connection.recv(MESSAGE, socket.MSG_WAITALL)) != MESSAGE:
            raise ConnectionError("the reply was cut short")
        times.append(time.monotonic() - start)
    return times


def slow_exchange(client: str, case: Case) -> float:
    """The 99th percentile in milliseconds."""
    with connections_from(client, case) as connections, ThreadPoolExecutor(len(connections)) as pool:
        until = time.monotonic() + case.seconds
        runs = pool.map(lambda each: time_exchanges(each, until), connections)
        return (
            statistics.quantiles([each for run in runs for each in run], n=100, method="inclusive")[98] * 1e3
        )


def instructions_per_megabyte(stack: str, work: str) -> float:
    megabytes = 20
    # Callgrind would count a string instruction once for each byte, in both stacks' memcpy.
    environment = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.x86_rep_movsb_threshold=0x10000000"}
    with tempfile.NamedTemporaryFile("r") as counts:
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--collect-atstart=no"]
        program = [str(r2build.host_program("bench_tcp_cost")), stack, work, str(megabytes * 10**6)]
        subprocess.run(
            [*callgrind, f"--callgrind-out-file={counts.name}", *program], env=environment, check=True
        )
        return int(re.findall(r"^totals: (\d+)", counts.read(), re.MULTILINE)[0]) / megabytes


def report_instructions() -> None:
    for work in ("download", "upload"):
        ours, peer = (instructions_per_megabyte(stack, work) / 1e3 for stack in ("ours", "lwip"))
        Row(f"TCP {work}, instructions per MB (host)", ours, "thousand", "lower", peer, "lwIP", 2).report()


def report_rate(title: str, ours: float, peer: float, peer_name: str, target: float | None = None) -> None:
    reason = TIE if target == 1 else ""
    Row(f"TCP {title} (simulator)", ours, "MB/s", "higher", peer, peer_name, target, reason=reason).report()


def report_fast_links() -> None:
    """These need the processor, so they run one at a time."""
    clean = Case("download")
    ours = throughput(OURS, clean)
    report_rate("download, clean link", ours, KERNEL_CEILING, "the kernel's ceiling (derived)", 0.9)
    report_rate("download, clean link", ours, throughput(LWIP, clean), "lwIP")

    for work, times_r2net in (("download", 4), ("upload", 40)):
        case = Case(work, round_trip_ms=10)
        title = f"{work}, 10 ms round trip"
        ours = throughput(OURS, case)
        report_rate(title, ours, R2NET_CEILINGS[work], "r2net's ceiling (derived)", times_r2net)
        report_rate(title, ours, throughput(LWIP, case), "lwIP", 1)

    for title, case in {
        "upload, clean link": Case("upload", seconds=1),
        "upload in writes of 16 bytes": Case("upload", seconds=1, size=16),
        "download on 16 connections, 10 ms round trip": Case("download", 10, seconds=1, connections=16),
        "upload on 16 connections, 10 ms round trip": Case("upload", 10, seconds=1, connections=16),
    }.items():
        report_rate(title, throughput(OURS, case), throughput(LWIP, case), "lwIP")


def report_lossy_links() -> None:
    """These mostly wait, so all clients run at once, under the same load."""
    clients = (OURS, LWIP, QUICK_LWIP)
    with ThreadPoolExecutor(len(clients)) as pool:
        for work, target in (("download", 1), ("upload", 2)):
            for loss in (1, 5):
                case = Case(work, round_trip_ms=10, loss_percent=loss, seconds=6)
                ours, stock, quick = pool.map(throughput, clients, [case] * len(clients))
                title = f"{work}, {loss}% loss each way, 10 ms"
                report_rate(title, ours, stock, PEER_NAMES[LWIP], target)
                report_rate(title, ours, quick, PEER_NAMES[QUICK_LWIP])

        case = Case("reply", round_trip_ms=10, loss_percent=2, seconds=12, connections=8, size=MESSAGE)
        ours, stock, quick = pool.map(slow_exchange, clients, [case] * len(clients))
        title = "TCP 20 kB request and reply, 2% loss, 10 ms, 99th percentile (simulator)"
        Row(title, ours, "ms", "lower", stock, PEER_NAMES[LWIP], 2).report()
        Row(title, ours, "ms", "lower", quick, PEER_NAMES[QUICK_LWIP]).report()


def report_real_kernel() -> None:
    if not r2build.is_available("kernel"):
        print(f"Skipped the download on the real kernel: {r2build.NO_KERNEL}", file=sys.stderr)
        return
    ours = throughput(OURS, Case("download", seconds=5, machine="kernel")) * 1e3
    ceiling = "the kernel's ceiling (derived)"
    Row("TCP download (real kernel)", ours, "kB/s", "higher", LEVEL_1_CEILING_KB, ceiling, 0.9).report()


if __name__ == "__main__":
    report_instructions()
    report_fast_links()
    report_lossy_links()
    report_real_kernel()
