"""The fetch example against nginx. Under `--net user` hosts are given by address, so no name is looked up."""

import random
import subprocess

import pytest

import r2build
import web
from netns import HOST_ADDRESS, TAP, NetworkNamespace
from web import GATEWAY, NAME, Identity, Site, ecdsa_key, rsa_key

FETCH = r2build.example("fetch")
TEXT = "".join(f"line {number}: žluťoučký kůň\n" for number in range(1500))
DATA = random.Random(1).randbytes(300_000)
ROOT = Identity.create(rsa_key(), authority="Test root")
LOCATIONS = """
    absolute_redirect off;
    location = /moved { return 302 /text; }
    location = /loop { return 302 /loop; }
    location = /chunked { ssi on; ssi_types *; try_files /text =404; }
    location = /unframed { ssi on; ssi_types *; chunked_transfer_encoding off; try_files /text =404; }
"""


def lay_out(folder):
    (folder / "www").mkdir()
    for name, contents in {"text": TEXT.encode(), "data": DATA, "sector": DATA[:512], "empty": b""}.items():
        (folder / "www" / name).write_bytes(contents)
    return folder


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    def site(identity, directives=""):
        return Site(web.listen(), identity, LOCATIONS + directives)

    plain = site(None)
    sites = {
        "plain": plain,
        "ecdsa": site(
            Identity.create(ecdsa_key(), ROOT), f"location = /down {{ return 302 {plain.url()}; }}"
        ),
        "rsa": site(Identity.create(rsa_key(), ROOT)),
        "wrong-name": site(Identity.create(ecdsa_key(), ROOT, hosts=[NAME])),
        "expired": site(Identity.create(ecdsa_key(), ROOT, days=(-9, -2))),
        "stranger": site(Identity.create(ecdsa_key(), Identity.create(ecdsa_key(), authority="Stranger"))),
    }
    plain.directives += f"location = /up {{ return 301 {sites['ecdsa'].url('/text')}; }}"
    with web.nginx(lay_out(tmp_path_factory.mktemp("nginx")), sites):
        yield sites


@pytest.fixture
def floppy(tmp_path):
    folder = tmp_path / "floppy"
    folder.mkdir()
    (folder / "CA.PEM").write_bytes(ROOT.pem)
    return folder


@pytest.fixture
def fetch(floppy):
    def run(*args, machine="abi3", cacert=("--cacert", "CA.PEM")):
        options = ["--net", "user", "--floppy", floppy]
        if machine == "kernel":
            options += ["--cpu", "qemu64,+rdrand"]
        return r2build.run(FETCH, *cacert, *args, machine=machine, options=options)

    return run


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "CA.PEM"}


def assert_failed(result, message):
    assert (result.returncode, message in result.stdout) == (1, True), result.stdout + result.stderr


@pytest.mark.parametrize("site", ["plain", "rsa"])
def test_a_body_goes_to_the_console(fetch, sites, machine, site):
    result = fetch(sites[site].url("/text"), machine=machine)
    assert (result.returncode, result.stdout) == (0, TEXT)


@pytest.mark.parametrize(
    ("site", "path"),
    [
        ("plain", "/moved"),
        ("plain", "/chunked"),
        ("plain", "/unframed"),
        ("plain", "/up"),
        ("ecdsa", "/unframed"),
    ],
)
def test_redirects_and_framings(fetch, sites, site, path):
    result = fetch(sites[site].url(path))
    assert (result.returncode, result.stdout) == (0, TEXT)


@pytest.mark.parametrize(("machine", "site"), [("abi2", "plain"), ("abi3", "plain"), ("abi3", "ecdsa")])
def test_a_file_is_replaced(fetch, sites, floppy, machine, site):
    (floppy / "OUT.BIN").write_bytes(b"old")
    assert fetch("-o", "OUT.BIN", sites[site].url("/data"), machine=machine).returncode == 0
    assert files_in(floppy) == {"OUT.BIN": DATA}


def test_an_empty_body_gives_an_empty_file(fetch, sites, floppy):
    result = fetch("-o", "OUT.BIN", sites["plain"].url("/empty"))
    assert (result.returncode, files_in(floppy)) == (0, {"OUT.BIN": b""}), result.stdout


def test_the_real_kernel_stores_512_bytes_and_refuses_other_sizes(fetch, sites, floppy, kernel):
    assert fetch("-o", "OUT.BIN", sites["ecdsa"].url("/sector"), machine="kernel").returncode == 0
    assert_failed(fetch("-o", "OUT.BIN", sites["plain"].url("/text"), machine="kernel"), "512")
    assert files_in(floppy) == {"OUT.BIN": DATA[:512]}


@pytest.mark.parametrize(
    ("site", "path", "message"),
    [
        ("plain", "/absent", "404 Not Found"),
        ("plain", "/loop", "too many redirects"),
        ("ecdsa", "/down", "from https to plain http"),
        ("wrong-name", "/text", "another host name"),
        ("expired", "/text", "has expired"),
        ("stranger", "/text", "unknown authority"),
    ],
)
def test_a_refusal_leaves_no_file(fetch, sites, floppy, site, path, message):
    assert_failed(fetch("-o", "OUT.BIN", sites[site].url(path)), message)
    assert files_in(floppy) == {}


@pytest.mark.parametrize(
    ("edit", "message"), [(web.flip_a_bit, "tampered"), (web.drop_the_close, "cut short")]
)
def test_interference_leaves_no_file(fetch, sites, floppy, edit, message):
    with web.tls_relay(sites["ecdsa"], edit) as port:
        assert_failed(fetch("-o", "OUT.BIN", f"https://{GATEWAY}:{port}/unframed"), message)
    assert files_in(floppy) == {}


def test_a_body_cut_short_leaves_the_old_file(fetch, floppy):
    def cut_short(connection):
        connection.recv(4096)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 300000\r\n\r\n" + DATA[:-1])

    (floppy / "OUT.BIN").write_bytes(b"old")
    with web.serving(cut_short) as port:
        assert_failed(fetch("-o", "OUT.BIN", f"http://{GATEWAY}:{port}/"), "cut short")
    assert files_in(floppy) == {"OUT.BIN": b"old"}


def test_bad_arguments_are_explained(fetch, sites):
    url = sites["ecdsa"].url("/text")
    assert_failed(fetch(url, cacert=()), "unknown authority")
    assert_failed(fetch(url, cacert=("--cacert", "NONE.PEM")), "NONE.PEM")
    assert_failed(fetch(f"ftp://{GATEWAY}/"), "http:// or https://")
    for args in ((), (url, url), ("-x", url), (url, "-o")):
        result = fetch(*args)
        assert (result.returncode, "usage" in result.stdout) == (2, True)


def test_without_entropy_there_is_no_tls(sites, kernel):
    result = r2build.run(FETCH, sites["ecdsa"].url("/text"), machine="kernel", options=["--net", "user"])
    assert_failed(result, "--cpu qemu64,+rdrand")


def test_a_name_is_resolved_sent_and_verified(tmp_path, floppy):
    with NetworkNamespace() as network:
        network.start_dnsmasq(tmp_path, f"--host-record={NAME},{HOST_ADDRESS}")
        site = Site(
            network.listen(443), Identity.create(ecdsa_key(), ROOT), 'return 200 "$ssl_server_name $host";'
        )
        with web.nginx(tmp_path, {"named": site}):
            options = ["--net", f"tap:{TAP}", "--floppy", floppy]
            result = network.run([r2build.R2RUN, *options, FETCH, "--cacert", "CA.PEM", f"https://{NAME}"])
    assert (result.returncode, result.stdout) == (0, f"{NAME} {NAME}")


def symbols_of(elf):
    lines = subprocess.run(["nm", elf], capture_output=True, text=True, check=True).stdout.splitlines()
    return {fields[2]: int(fields[0], 16) for fields in map(str.split, lines) if len(fields) == 3}


def test_fetch_fits_a_floppy_and_leaves_a_mebibyte_of_heap():
    symbols = symbols_of(FETCH)
    assert symbols["r2_tls_roots_end"] - symbols["r2_tls_roots_start"] > 100_000
    assert symbols["__r2_heap_end"] - symbols["__r2_heap_start"] >= 1 << 20
    assert FETCH.stat().st_size < 1_400_000


def test_a_plain_client_carries_no_tls(sites):
    client = r2build.program("http_minimal")
    assert not [name for name in symbols_of(client) if "mbedtls" in name or "r2_tls_roots" in name]
    assert r2build.run(client, sites["plain"].url("/text"), options=["--net", "user"]).stdout == TEXT
    assert_failed(r2build.run(client, sites["ecdsa"].url(), options=["--net", "user"]), "link r2::tls")
