"""What set-up says and leaves behind when something is wrong. Nothing here installs or downloads."""

import os
import subprocess
import tarfile

import pytest

import r2build

TOOLCHAIN = r2build.SOURCE / "toolchain"


def run(*command, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def install_packages(tmp_path):
    """Runs the script with the named commands replaced by shell snippets."""

    def install_packages(**fakes):
        defaults = {"id": "echo 0", "apt-get": 'echo "apt-get $*"', "dpkg-query": "echo installed xorriso"}
        for name, body in (defaults | fakes).items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        return run(TOOLCHAIN / "install-packages", "sdk", PATH=f"{tmp_path}:/usr/bin:/bin")

    return install_packages


def test_missing_packages_are_named_before_they_are_installed(install_packages):
    first, *_, last = install_packages().stdout.splitlines()
    assert first == "Installing with apt-get: qemu-system-x86"
    assert last.endswith("install --yes --no-install-recommends qemu-system-x86")


def test_a_refused_installation_says_what_to_run(install_packages):
    result = install_packages(id="echo 1000", sudo="exit 1")
    assert result.returncode == 1
    assert "apt-get install qemu-system-x86" in result.stderr


@pytest.mark.parametrize("host", [{"uname": "echo Darwin arm64"}, {"cat": "echo trixie/sid"}])
def test_an_unsupported_host_is_told_what_to_use(install_packages, host):
    result = install_packages(**host)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Debian 12 container" in result.stderr


def tarball(path, folder="library-1.0"):
    with tarfile.open(path, "w") as archive:
        archive.add(__file__, f"{folder}/README")
    return path


def test_a_failed_fetch_leaves_nothing_and_the_next_one_recovers(tmp_path):
    destination = tmp_path / "some sources/library"
    command = (TOOLCHAIN / "sysroot/fetch-source", "my-library", destination)
    (tmp_path / "cut.tar").write_bytes(tarball(tmp_path / "whole.tar").read_bytes()[:2000])

    failed = run(*command, R2_SOURCE_MY_LIBRARY=tmp_path / "cut.tar")
    assert failed.returncode != 0
    assert "set R2_SOURCE_MY_LIBRARY to a tarball" in failed.stderr
    assert not list(destination.parent.glob("library*"))

    assert run(*command, R2_SOURCE_MY_LIBRARY=tmp_path / "whole.tar").returncode == 0
    assert (destination / "README").is_file()


def test_sources_that_the_patches_do_not_fit_leave_no_sysroot(tmp_path):
    wrong = tarball(tmp_path / "wrong.tar")
    sources = {f"R2_SOURCE_{name}": wrong for name in ("NEWLIB", "MUSL", "GCC_12")}
    result = run(TOOLCHAIN / "sysroot/build-sysroot", tmp_path / "cache", tmp_path / "sysroot", **sources)
    assert result.returncode != 0
    assert "can't find file to patch" in result.stderr
    assert "Run make again" in result.stderr
    assert not (tmp_path / "sysroot").exists()
