"""HTTP and HTTPS against nginx over TAP, at level 3 of the simulator, timed from the host. And their size.

The handshake's peer is curl with OpenSSL on the host, over loopback, with the same cipher suite.
"""

import subprocess
import tempfile
import time
from pathlib import Path

from rows import Row

import r2build
import web
from netns import HOST_ADDRESS, TAP, NetworkNamespace
from web import Identity, Site

LARGE = 20_000_000
KIB = 1024


def stripped_kib(elf: Path, folder: Path) -> float:
    subprocess.run(["strip", "-o", folder / "stripped", elf], check=True)
    return (folder / "stripped").stat().st_size / KIB


class Bench:
    def __init__(self, network: NetworkNamespace, folder: Path, sites: dict[str, Site]) -> None:
        self.network, self.folder, self.sites = network, folder, sites

    def url(self, site: str, path: str) -> str:
        return self.sites[site].url(path, HOST_ADDRESS)

    def ours(self, site: str, path: str, count: int, connection: str) -> float:
        """Seconds for each download."""
        options = ["--net", f"tap:{TAP}", "--floppy", self.folder / "floppy", "--timeout", 60]
        program = [r2build.program("http_transfer"), self.url(site, path), count, connection]
        process = self.network.start([r2build.R2RUN, *options, *program], stdout=subprocess.PIPE, text=True)
        assert process.stdout
        times = {line.strip(): time.perf_counter() for line in process.stdout}
        assert process.wait() == 0, list(times)
        return (times["end"] - times["start"]) / count

    def curl_handshake(self, site: str, count: int) -> float:
        """Seconds for a request on a new connection."""
        options = ["-qsSf", "--noproxy", "*", "--tls-max", "1.2", "--no-sessionid", "-H", "Connection: close"]
        options += ["--ciphers", "ECDHE+CHACHA20", "--cacert", str(self.folder / "floppy/CA.PEM")]
        urls = self.url(site, f"/empty?[1-{count}]")
        result = self.network.run(["curl", *options, "-w", "%{time_total} ", urls], check=True)
        return sum(map(float, result.stdout.split())) / count


def report_speed(bench: Bench) -> None:
    def megabytes_per_second(site: str, path: str = "/large") -> float:
        return LARGE / 1e6 / bench.ours(site, path, 1, "fresh")

    plain = megabytes_per_second("plain")
    chunked = megabytes_per_second("plain", "/chunked")
    for work, rate in {"HTTP download": plain, "HTTP download, chunked": chunked}.items():
        Row(f"{work} (simulator)", rate, "MB/s", "higher", 23.4, "the kernel's limit").report()
    for work, site in {"ChaCha20-Poly1305": "ecdsa", "AES-128-GCM": "aes"}.items():
        rate = megabytes_per_second(site)
        Row(f"HTTPS download, {work} (simulator)", rate, "MB/s", "higher", plain, "plain HTTP").report()

    for work, connection in {"a new connection": "fresh", "a kept connection": "reused"}.items():
        each = 1000 * bench.ours("plain", "/empty", 200, connection)
        Row(f"HTTP request on {work} (simulator)", each, "ms", "lower").report()
    for work, site in {"ECDSA P-256": "ecdsa", "RSA 2048": "rsa"}.items():
        each, curl = 1000 * bench.ours(site, "/empty", 50, "fresh"), 1000 * bench.curl_handshake(site, 50)
        work = f"TLS handshake and a request, {work} (simulator)"
        Row(work, each, "ms", "lower", curl, "curl on the host, with no 1 ms tick").report()


def report_size(folder: Path) -> None:
    Row(
        "Stripped size, a minimal plain-HTTP client",
        stripped_kib(r2build.program("http_minimal"), folder),
        "KiB",
        "lower",
        target_value=110,
        reason="TCP/IP with DHCP and DNS, tasks and C++ exceptions take 140 KiB before any HTTP",
    ).report()
    fetch = stripped_kib(r2build.example("fetch"), folder)
    Row("Stripped size, fetch with TLS and every root", fetch, "KiB", "lower", target_value=1400).report()


def main() -> None:
    with tempfile.TemporaryDirectory() as name, NetworkNamespace() as network:
        folder = Path(name)
        for part in ("www", "floppy"):
            (folder / part).mkdir()
        (folder / "www/large").write_bytes(bytes(LARGE))
        (folder / "www/empty").touch()

        ecdsa_root = Identity.create(web.ecdsa_key(), authority="ECDSA root")
        rsa_root = Identity.create(web.rsa_key(), authority="RSA root")
        (folder / "floppy/CA.PEM").write_bytes(ecdsa_root.pem + rsa_root.pem)
        ecdsa = Identity.create(web.ecdsa_key(), ecdsa_root, hosts=[HOST_ADDRESS])
        chunked = "location = /chunked { ssi on; ssi_types *; try_files /large =404; }"
        sites = {
            "plain": Site(network.listen(), None, chunked),
            "ecdsa": Site(network.listen(), ecdsa),
            "rsa": Site(network.listen(), Identity.create(web.rsa_key(), rsa_root, hosts=[HOST_ADDRESS])),
            "aes": Site(network.listen(), ecdsa, "ssl_ciphers ECDHE-ECDSA-AES128-GCM-SHA256;"),
        }
        network.start_dnsmasq(folder)
        with web.nginx(folder, sites):
            report_speed(Bench(network, folder, sites))
        report_size(folder)


if __name__ == "__main__":
    main()
