"""Streams echoed to Linux's TCP over a bad link, with and without its extensions."""

import random
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import netns
import r2build

BAD_LINK = ("--net-loss", 3, "--net-reorder", 10, "--net-delay", 2)


@pytest.mark.parametrize(
    ("machine", "size", "link", "turned_off"),
    [
        ("abi3", 3_000_000, (), None),
        ("abi3", 500_000, BAD_LINK, None),
        ("abi3", 200_000, BAD_LINK, "tcp_sack"),
        ("abi3", 500_000, BAD_LINK, "tcp_window_scaling"),
        ("kernel", 30_000, (), None),
    ],
)
def test_every_byte_comes_back(machine, size, link, turned_off):
    if not r2build.is_available(machine):
        pytest.skip(r2build.NO_KERNEL)
    data = random.Random(size).randbytes(size)
    with netns.NetworkNamespace() as network, ThreadPoolExecutor(1) as pool:
        if turned_off:
            network.run(["tee", f"/proc/sys/net/ipv4/{turned_off}"], input="0", check=True)
        options = [*r2build.machine_options(machine), "--net", f"tap:{netns.TAP}", *link, "--timeout", 200]
        server = network.start(
            [r2build.R2RUN, *options, r2build.program("echo_server")], stdin=subprocess.DEVNULL
        )
        connection = network.socket()
        netns.wait_until(lambda: connection.connect_ex((netns.GUEST_ADDRESS, 7)) == 0, "the server to listen")

        with connection.makefile("rb") as reader:
            echoed = pool.submit(reader.read)
            connection.sendall(data)
            connection.shutdown(socket.SHUT_WR)
            assert echoed.result() == data
        assert server.wait(netns.PATIENCE) == 0
