import socket
from concurrent.futures import ThreadPoolExecutor

import r2build

SCENARIOS = r2build.program("io_scenarios")
EVERY_BYTE = bytes(range(256))


def converse(listener):
    connection, _ = listener.accept()
    connection.settimeout(100)
    with connection, connection.makefile("rb") as stream:
        # The real kernel writes to COM1 while it boots.
        greeting = b""
        while not greeting.endswith(b"<ready>"):
            byte = stream.read(1)
            assert byte, greeting
            greeting += byte
        connection.sendall(EVERY_BYTE)
        return stream.read(len(EVERY_BYTE))


def test_every_byte_crosses_the_serial_line_both_ways(machine):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(100)
        reply = pool.submit(converse, listener)
        peer = f"tcp:{listener.getsockname()[1]}"
        result = r2build.run(SCENARIOS, "serial", machine=machine, options=["--serial", peer])
    assert result.stdout == "early=false second=false\n", result.stderr
    assert reply.result() == EVERY_BYTE[::-1]


def test_a_port_reads_back_what_was_written(kernel):
    assert r2build.run(SCENARIOS, "ports", machine="kernel").stdout == "a5 unaligned=false\n"
