"""A user's program, built with r2-g++ alone, that uploads."""

import socket
import subprocess
from pathlib import Path

import r2build
import web
from web import GATEWAY, Identity, Site


def count_body_then_close(connection):
    """Closes at once without saying so, as a server does whose keep-alive time has run out."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, True)  # The end leaves with the reply.
    with connection.makefile("rb") as request:
        head = b"".join(iter(request.readline, b"\r\n"))
        size = 0 if b"chunked" in head else len(request.read(5))
        while b"chunked" in head and (chunk := int(request.readline(), 16)):
            size += request.read(chunk + 2).count(b"x")
        if b"chunked" in head:
            request.readline()
    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n%06d" % size)


def test_a_closed_connection_is_replaced_and_the_header_links_tls(tmp_path):
    program = tmp_path / "uploads.elf"
    subprocess.run(
        [r2build.SDK / "bin/r2-g++", Path(__file__).with_name("uploads.cpp"), "-o", program], check=True
    )
    secure = Site(web.listen(), Identity.create(web.ecdsa_key()))
    with web.serving(count_body_then_close) as port, web.nginx(tmp_path, {"secure": secure}):
        result = r2build.run(program, f"http://{GATEWAY}:{port}/", secure.url(), options=["--net", "user"])
    refusal = "the server's certificate comes from an unknown authority"
    assert result.stdout.splitlines() == ["000005", "300000", refusal, refusal]
