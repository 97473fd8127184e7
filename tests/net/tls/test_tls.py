"""The TLS stream against nginx, on the host under sanitizers. tests/net/examples runs it on r2."""

import random
import socket
import subprocess
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

import r2build
import web
from web import GATEWAY, NAME, Identity, Site, ecdsa_key, rsa_key

PROBE = r2build.host_program("tls_probe")
DATA = random.Random(1).randbytes(100_000)
SUITES = [
    f"ECDHE-{signature}-{cipher}"
    for signature in ("ECDSA", "RSA")
    for cipher in ("CHACHA20-POLY1305", "AES128-GCM-SHA256", "AES256-GCM-SHA384")
]
CURVES = ["X25519", "prime256v1", "secp384r1", "secp521r1"]
ROOT = Identity.create(ecdsa_key(ec.SECP384R1), authority="Test root")
RSA_ROOT = Identity.create(rsa_key(), authority="Old test root", digest=hashes.SHA1)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    def issue(issuer=ROOT, **options):
        return Identity.create(ecdsa_key(), issuer, **options)

    ecdsa, rsa = issue(), Identity.create(rsa_key(), RSA_ROOT)
    plans = {
        "plain": (None, ""),
        "ecdsa": (ecdsa, 'location = /who { return 200 "$ssl_server_name|$ssl_cipher|$ssl_curve"; }'),
        "upload": (ecdsa, "dav_methods PUT;"),
        "intermediate": (issue(issue(authority="Test intermediate")), ""),
        "wildcard": (issue(hosts=["*.server.test"]), ""),
        "self-signed": (issue(None), ""),
        "expired": (issue(days=(-9, -2)), ""),
        "expired-intermediate": (issue(issue(authority="Expired", days=(-9, -2))), ""),
        "future": (issue(days=(2, 9)), ""),
        "stranger": (issue(issue(None, authority="Stranger")), ""),
        "impostor": (issue(issue(None, authority="Test root")), ""),
        "issued-by-a-server": (issue(issue(hosts=["other.test"])), ""),
        "short-key": (Identity.create(rsa_key(1024), ROOT), ""),
        "sha1": (issue(RSA_ROOT, digest=hashes.SHA1), ""),
        "for-clients": (issue(purpose=x509.OID_CLIENT_AUTH), ""),
        "tls-1.3": (ecdsa, "ssl_protocols TLSv1.3;"),
        "cbc": (ecdsa, "ssl_ciphers ECDHE-ECDSA-AES128-SHA256;"),
    }
    plans |= {suite: (ecdsa if "ECDSA" in suite else rsa, f"ssl_ciphers {suite};") for suite in SUITES}
    plans |= {curve: (rsa, f"ssl_ecdh_curve {curve};") for curve in CURVES}
    sites = {name: Site(web.listen(), *plan) for name, plan in plans.items()}

    folder = tmp_path_factory.mktemp("nginx")
    (folder / "www").mkdir()
    (folder / "www" / "data").write_bytes(DATA)
    with web.nginx(folder, sites):
        yield sites


@pytest.fixture
def probe(sites, tmp_path):
    """Gives the body of the response, or the error's message."""

    def run(site, host=NAME, roots=RSA_ROOT.pem + ROOT.pem, request=b"GET /data HTTP/1.0\r\n\r\n"):
        port = site if isinstance(site, int) else web.port_of(sites[site].listener)
        file = tmp_path / "roots"
        file.write_bytes(roots or b"")
        with socket.create_connection(("127.0.0.1", port)) as connection:
            command = [PROBE, str(connection.fileno()), host, *([] if roots is None else [file])]
            result = subprocess.run(
                command, input=request, capture_output=True, pass_fds=[connection.fileno()], timeout=120
            )
        assert result.returncode in (0, 2), result.stderr.decode()
        return result.stderr.decode() or result.stdout.partition(b"\r\n\r\n")[2]

    return run


@pytest.mark.parametrize("site", [*SUITES, *CURVES, "intermediate"])
def test_a_download_arrives_whole(probe, site):
    assert probe(site) == DATA


def test_an_upload_arrives_whole(probe):
    probe("upload", request=b"PUT /up HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(DATA), DATA))
    assert probe("upload", request=b"GET /up HTTP/1.0\r\n\r\n") == DATA


@pytest.mark.parametrize(("host", "sent"), [(NAME, NAME), (f"{NAME}.", NAME), (GATEWAY, "")])
def test_a_name_is_sent_and_an_address_is_not(probe, host, sent):
    answer = probe("ecdsa", host, request=b"GET /who HTTP/1.0\r\n\r\n")
    assert answer == f"{sent}|ECDHE-ECDSA-CHACHA20-POLY1305|X25519".encode()


def test_a_wildcard_covers_one_label(probe):
    assert probe("wildcard", f"a.{NAME}") == DATA
    for host in (NAME, f"a.b.{NAME}", GATEWAY):
        assert "another host name" in probe("wildcard", host)


@pytest.mark.parametrize("host", ["other.test", f"x{NAME}", "127.0.0.1"])
def test_a_wrong_name_is_refused(probe, host):
    assert "another host name" in probe("ecdsa", host)


@pytest.mark.parametrize(
    ("site", "message"),
    [
        ("expired", "has expired"),
        ("expired-intermediate", "has expired"),
        ("future", "not valid yet"),
        ("stranger", "unknown authority"),
        ("impostor", "unknown authority"),
        ("self-signed", "unknown authority"),
        ("issued-by-a-server", "unknown authority"),
        ("short-key", "too weak"),
        ("sha1", "too weak"),
        ("for-clients", "not meant for a server"),
        ("tls-1.3", "must allow TLS 1.2"),
        ("cbc", "must allow TLS 1.2"),
        ("plain", "other than a TLS record"),
    ],
)
def test_a_bad_server_is_refused(probe, site, message):
    assert message in probe(site)


def test_the_system_does_not_trust_the_test_authority(probe):
    assert "unknown authority" in probe("ecdsa", roots=None)


def test_a_self_signed_certificate_can_be_trusted_but_is_still_checked(probe, sites):
    pem = sites["self-signed"].identity.pem
    assert probe("self-signed", roots=pem) == DATA
    assert "another host name" in probe("self-signed", "other.test", roots=pem)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (web.flip_a_bit, "tampered"),
        (web.drop_the_close, "cut short"),
        (lambda record: record * 2 if record[0] == web.APPLICATION_DATA else record, "tampered"),
        (
            lambda record: bytes([web.ALERT, 3, 3, 0, 2, 1, 0]) if record[0] == web.ALERT else record,
            "tampered",
        ),
    ],
    ids=["flipped bit", "no close", "replayed record", "forged close"],
)
def test_interference_is_noticed(probe, sites, edit, message):
    with web.tls_relay(sites["ecdsa"], edit) as port:
        assert message in probe(port)


@pytest.mark.parametrize(
    "roots",
    [
        ROOT.der,
        ROOT.pem.rstrip(),
        b"\xef\xbb\xbf" + ROOT.pem.replace(b"\n", b" \r\n  "),
        b"## A bundle\n" + RSA_ROOT.pem + b"\nTest root\n=====\n" + ROOT.pem + b"end",
        Path("/etc/ssl/certs/ca-certificates.crt").read_bytes() + ROOT.pem,
    ],
    ids=["DER", "no last newline", "BOM, CRLF and blanks", "comments", "large bundle"],
)
def test_roots_are_read_as_people_save_them(probe, roots):
    assert probe("ecdsa", roots=roots) == DATA


@pytest.mark.parametrize(
    ("roots", "message"),
    [
        (b"", "no usable certificate"),
        (b"hello", "no usable certificate"),
        (ROOT.der[:-1], "no usable certificate"),
        (ROOT.pem + RSA_ROOT.pem[:-40], "damaged"),
        (ROOT.pem[:100] + ROOT.pem[165:], "damaged"),
    ],
    ids=["empty", "text", "cut DER", "cut PEM", "lost line"],
)
def test_bad_roots_are_refused(probe, roots, message):
    assert message in probe("ecdsa", roots=roots)
