"""Real peers for HTTP and TLS tests: a certificate authority, nginx, and servers that misbehave.

Each takes listening sockets that the caller has bound, so no port is guessed and nothing is waited for.
"""

import contextlib
import datetime
import ipaddress
import os
import socket
import subprocess
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from netns import PATIENCE, stop

GATEWAY = "10.0.2.2"  # The host's loopback, as a program under `--net user` sees it.
NAME = "server.test"


def listen() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0), backlog=64)


def port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def rsa_key(bits: int = 2048) -> Any:
    return rsa.generate_private_key(65537, bits)


def ecdsa_key(curve: type[ec.EllipticCurve] = ec.SECP256R1) -> Any:
    return ec.generate_private_key(curve())


def alternative_name(host: str) -> x509.GeneralName:
    return x509.IPAddress(ipaddress.ip_address(host)) if host[0].isdigit() else x509.DNSName(host)


@dataclass
class Identity:
    """A key and its certificate."""

    key: Any
    certificate: x509.Certificate
    issuer: "Identity | None"

    @classmethod
    def create(
        cls,
        key: Any,
        issuer: "Identity | None" = None,
        *,
        authority: str = "",
        hosts: Sequence[str] = (NAME, GATEWAY),
        days: tuple[int, int] = (-1, 1),
        digest: type[hashes.HashAlgorithm] = hashes.SHA256,
        purpose: x509.ObjectIdentifier = x509.OID_SERVER_AUTH,
    ) -> "Identity":
        """A server's identity or, given a name for it, an authority's. Self-signed without an issuer."""
        subject = x509.Name([x509.NameAttribute(x509.OID_COMMON_NAME, authority or hosts[0])])
        start, end = (datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=day) for day in days)
        builder = x509.CertificateBuilder(
            issuer.certificate.subject if issuer else subject,
            subject,
            key.public_key(),
            x509.random_serial_number(),
            start.replace(tzinfo=None),
            end.replace(tzinfo=None),
        ).add_extension(x509.BasicConstraints(ca=bool(authority), path_length=None), critical=True)
        if not authority:
            builder = builder.add_extension(x509.SubjectAlternativeName(map(alternative_name, hosts)), False)
            builder = builder.add_extension(x509.ExtendedKeyUsage([purpose]), False)
        with warnings.catch_warnings(action="ignore"):  # About SHA-1, which some tests ask for on purpose.
            return cls(key, builder.sign(issuer.key if issuer else key, digest()), issuer)

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.PEM)

    @property
    def der(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.DER)

    @property
    def chain(self) -> bytes:
        """What a server sends: everything below the root."""
        return self.pem + (self.issuer.chain if self.issuer and self.issuer.issuer else b"")

    def save(self, path: Path) -> Path:
        """Writes the chain and the key, as a server needs them."""
        form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        path.write_bytes(self.chain + self.key.private_bytes(*form))
        return path


@dataclass
class Site:
    """One of nginx's servers, with TLS if it has an identity."""

    listener: socket.socket
    identity: Identity | None = None
    directives: str = ""

    def url(self, path: str = "/", host: str = GATEWAY) -> str:
        return f"{'https' if self.identity else 'http'}://{host}:{port_of(self.listener)}{path}"


@contextlib.contextmanager
def nginx(folder: Path, sites: Mapping[str, Site]) -> Iterator[None]:
    """Serves `folder`/www on every site."""
    servers = []
    for name, site in sites.items():
        address, tls = "{}:{}".format(*site.listener.getsockname()), ""
        if site.identity:
            file = site.identity.save(folder / f"{name}.pem")
            address, tls = f"{address} ssl", f"ssl_certificate {file}; ssl_certificate_key {file};"
        servers.append(f"server {{ listen {address}; {tls} {site.directives} }}")
    temporary = (f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; pid nginx.pid; events {} user root;\n"  # As root, stay it, to read the folder.
        "http { access_log off; root www; ssl_protocols TLSv1.2 TLSv1.3; ssl_ciphers HIGH:@SECLEVEL=0;\n"
        + "\n".join([*temporary, *servers, "}"])
    )
    command = ["/usr/sbin/nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "error.log"]
    descriptors = [site.listener.fileno() for site in sites.values()]
    environment = os.environ | {"NGINX": "".join(f"{number};" for number in descriptors)}  # Inherits them.
    with contextlib.ExitStack() as stack:
        for site in sites.values():
            site.listener.setblocking(False)
            stack.enter_context(site.listener)
        stack.callback(stop, subprocess.Popen(command, env=environment, pass_fds=descriptors))
        yield


@contextlib.contextmanager
def serving(handle: Callable[[socket.socket], object]) -> Iterator[int]:
    """Hands each connection to `handle` in a thread of its own, then closes it. Gives the port."""

    def serve(connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):
            connection.settimeout(PATIENCE)
            handle(connection)

    def accept() -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()

    with listen() as listener:
        thread = threading.Thread(target=accept)
        thread.start()
        try:
            yield port_of(listener)
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def tls_relay(site: Site, edit: Callable[[bytes], bytes | None]) -> contextlib.AbstractContextManager[int]:
    """Passes each record from `site` through `edit`, and ends the connection when that gives None."""

    def upstream(client: socket.socket, server: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := client.recv(65536):
                server.sendall(data)

    def relay(client: socket.socket) -> None:
        with socket.create_connection(site.listener.getsockname(), PATIENCE) as server:
            sender = threading.Thread(target=upstream, args=(client, server), daemon=True)
            sender.start()
            with server.makefile("rb") as records:
                while header := records.read(5):
                    record = edit(header + records.read(int.from_bytes(header[3:])))
                    if record is None:
                        break
                    client.sendall(record)
            client.shutdown(socket.SHUT_WR)
            sender.join()

    return serving(relay)


ALERT, APPLICATION_DATA = 21, 23


def flip_a_bit(record: bytes) -> bytes:
    return record[:-20] + bytes([record[-20] ^ 1]) + record[-19:] if record[0] == APPLICATION_DATA else record


def drop_the_close(record: bytes) -> bytes | None:
    return None if record[0] == ALERT else record
