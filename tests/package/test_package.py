"""The main job away from the checkout: as a user who is not root, in folders with spaces in their names."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import r2build

PACKAGES = r2build.BUILD / "package"
SPEC = (r2build.SOURCE / "abi/syscalls.yaml").read_text()
NOBODY = 65534

# The edit: a call gets a name that the SDK's own binding lacks.
EDITED_SPEC = SPEC.replace("\n  ticks:\n", "\n  uptime:\n")
USES_EDIT = """
#include <cstdio>
#include <r2/abi.hpp>
int main() { std::puts(r2::abi::uptime() < 1000000 ? "fresh" : "old"); }
"""
OWN_SPEC_PROJECT = """
project(app CXX)
find_package(r2 0.1 REQUIRED)
r2_generate_abi(my_abi my.yaml)
r2_add_executable(app main.cpp)
target_link_libraries(app PRIVATE my_abi r2::net)
enable_testing()
add_test(NAME app COMMAND app)
"""


class User:
    """An ordinary user's home folder. Under root, commands run as nobody."""

    def __init__(self, home):
        self.home = home
        self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(home)}

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def attempt(self, *command, cwd="."):
        if self.identity:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.home], check=True)
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        options = {"cwd": self.home / cwd, "env": self.environment, **streams, **self.identity}
        return subprocess.run(command, text=True, check=False, **options)

    def run(self, *command, cwd="."):
        result = self.attempt(*command, cwd=cwd)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def write_project(self, folder, cmake, main):
        self.write(f"{folder}/CMakeLists.txt", f"cmake_minimum_required(VERSION 3.25)\n{cmake}")
        self.write(f"{folder}/main.cpp", main)


@pytest.fixture(scope="module")
def user():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="r2 home ") as home:
        yield User(Path(home))


@pytest.fixture(scope="module")
def sdk(user):
    (archive,) = PACKAGES.glob("r2-sdk-*.tar.gz")
    subprocess.run(["tar", "-xf", archive, "-C", user.home], check=True)
    folder = (user.home / archive.name.removesuffix(".tar.gz")).rename(user.home / "my sdk")
    user.environment["R2_SDK"] = str(folder)
    return folder


@pytest.fixture(scope="module")
def repository(user):
    """The working tree as a repository of the user's own, by URL."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=r2build.SOURCE, text=True).split("\0"):
        if (r2build.SOURCE / name).is_file():
            (user.home / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(r2build.SOURCE / name, user.home / "origin" / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    for arguments in (("init", "-b", "master"), ("add", "."), (*author, "commit", "-m", "Snapshot")):
        user.run("git", *arguments, cwd="origin")
    return (user.home / "origin").as_uri()


@pytest.fixture(scope="module")
def starter(user, sdk):
    shutil.copytree(sdk / "share/r2/starter", user.home / "my app")
    assert "100% tests passed" in user.run("cmake", "--workflow", "--preset", "default", cwd="my app")
    return user.home / "my app"


def run_edited_spec(user, sdk, r2gen, folder):
    user.write(f"{folder}/my.yaml", EDITED_SPEC)
    user.write(f"{folder}/main.cpp", USES_EDIT)
    user.run(r2gen, "generate", "my.yaml", "--out", "out", cwd=folder)
    user.run(sdk / "bin/r2-g++", "-Iout/include", "main.cpp", "-o", "app.elf", cwd=folder)
    return user.run(sdk / "bin/r2run", "app.elf", cwd=folder)


def test_archive_by_hand(user, sdk):
    assert run_edited_spec(user, sdk, sdk / "bin/r2gen", "by hand") == "fresh\n"


def test_archive_does_not_point_back_at_the_checkout(sdk):
    found = subprocess.run(
        ["grep", "-rlIF", r2build.SOURCE, sdk], capture_output=True, text=True, check=False
    )
    assert found.stdout == ""


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_pip(user, sdk, repository, origin):
    (wheel,) = PACKAGES.glob("r2gen-*.whl")
    source = shutil.copy(wheel, user.home) if origin == "wheel" else f"git+{repository}"
    # The system's Jinja2, PyYAML and setuptools stand in for an index.
    user.run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", f"{origin} env")
    tools = user.home / f"{origin} env/bin"
    user.run(tools / "python", "-m", "pip", "install", "--no-index", "--no-build-isolation", source)
    assert run_edited_spec(user, sdk, tools / "r2gen", f"{origin} job") == "fresh\n"
    assert '"$schema"' in user.run(tools / "r2gen", "schema")


def test_editing_a_spec_regenerates_it_in_the_users_build(user, sdk):
    user.write_project("own spec", OWN_SPEC_PROJECT, USES_EDIT)
    user.write("own spec/my.yaml", SPEC)
    toolchain = sdk / "share/r2/toolchain.cmake"
    user.run("cmake", "-G", "Unix Makefiles", "-B", "build", "--toolchain", toolchain, cwd="own spec")
    assert "'uptime' is not a member" in user.attempt("cmake", "--build", "own spec/build").stdout

    user.write("own spec/my.yaml", EDITED_SPEC)
    user.run("cmake", "--build", "own spec/build")
    assert "fresh" in user.run("ctest", "--verbose", cwd="own spec/build")


def test_starter_runs(user, sdk, starter):
    assert user.run(sdk / "bin/r2run", starter / "build/greeter.elf", "you") == "Hello, you!\n"


def test_starter_gives_an_editor_the_sdks_headers(user, starter):
    probe = "#include <r2/print.hpp>\n#include <expected>\n#include <math.h>\n"
    probe += "static_assert(__r2__ && __NEWLIB__);\nstd::expected<int, int> result;\n"
    user.write("my app/src/probe.cpp", probe)
    assert "0 errors" in user.run("clangd-19", "--check=src/probe.cpp", "--check-lines=1", cwd=starter)


@pytest.fixture(scope="module")
def floppy(user, starter):
    user.run("cmake", "--build", "--preset", "floppy", cwd=starter)
    return starter / "build/floppy.img"


def test_starter_writes_a_floppy(user, floppy):
    assert user.run("mtype", "-i", floppy, "::INIT.RC").split() == ["fg", "greeter", "world"]
    user.run("/sbin/fsck.fat", "-n", floppy)


def test_the_floppy_starts_its_program_in_plain_qemu(floppy, kernel, tmp_path):
    screen = tmp_path / "screen"
    screen.touch()
    drives = ["-cdrom", kernel, "-drive", f"if=floppy,format=raw,file={floppy}", "-snapshot", "-boot", "d"]
    command = ["qemu-system-x86_64", *drives, "-nic", "none", "-display", "none", "-monitor", "stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0) as qemu:
        try:
            for _ in range(600):
                # Text memory alternates characters and colours.
                qemu.stdin.write(f'pmemsave 0xb8000 4000 "{screen}"\n'.encode())
                time.sleep(0.5)
                if b"Hello, world!" in screen.read_bytes()[::2]:
                    return
        finally:
            qemu.kill()
    pytest.fail(f"no greeting on the screen: {screen.read_bytes()[::2]}")


@pytest.mark.parametrize(
    ("program", "file", "size", "cause"),
    [
        ("overlongname", "A.TXT", 1, "8.3"),
        ("app", "readme.markdown", 1, "8.3"),
        ("app", "BIG", 1_457_000, "fit"),
    ],
)
def test_a_floppy_that_cannot_be_is_refused(user, sdk, program, file, size, cause):
    folder = f"floppy {file}"
    cmake = f"project(app CXX)\nfind_package(r2)\nr2_add_executable({program} main.cpp)\n"
    user.write_project(folder, f"{cmake}r2_add_floppy(disk PROGRAM {program} FOLDER files)", "int main() {}")
    user.write(f"{folder}/files/{file}", "x" * size)
    user.run(
        "cmake", "-G", "Ninja", "-B", "build", "--toolchain", sdk / "share/r2/toolchain.cmake", cwd=folder
    )
    result = user.attempt("cmake", "--build", "build", "--target", "disk", cwd=folder)
    assert result.returncode != 0
    assert cause in result.stdout
    assert not (user.home / folder / "build/disk.img").exists()


def test_fetch_content_of_the_binding_needs_no_python_and_builds_nothing(user, repository):
    cmake = f"""
    project(app CXX)
    include(FetchContent)
    FetchContent_Declare(r2 GIT_REPOSITORY "{repository}")
    FetchContent_MakeAvailable(r2)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE r2::abi)
    """
    user.write_project("binding", cmake, "#include <r2/abi.hpp>\nint main() { return sizeof(r2::abi::Rtc); }")
    user.run("cmake", "-G", "Ninja", "-B", "build", "-DR2_PYTHON=/bin/false", cwd="binding")
    assert "[2/2] Linking" in user.run("cmake", "--build", "binding/build")
    assert user.attempt(user.home / "binding/build/app").returncode == 7


def test_fetch_content_of_the_whole_sdk(user, repository):
    # Builds everything again but the sysroot, and downloads nothing.
    cache = Path(os.environ["R2_SYSROOT_CACHE"])
    subprocess.run(["cp", "-a", cache, user.home / "the cache"], check=True)
    user.environment["R2_SYSROOT_CACHE"] = str(user.home / "the cache")
    cmake = f"""
    include(FetchContent)
    FetchContent_Declare(r2 GIT_REPOSITORY "{repository}" SOURCE_SUBDIR cmake)
    FetchContent_MakeAvailable(r2)
    include(${{r2_SOURCE_DIR}}/cmake/UseSdk.cmake)
    """
    user.write_project("fetched", cmake + OWN_SPEC_PROJECT, USES_EDIT)
    user.write("fetched/my.yaml", EDITED_SPEC)
    user.run("cmake", "-G", "Ninja", "-B", "build", cwd="fetched")
    user.run("cmake", "--build", "fetched/build")
    assert "fresh" in user.run("ctest", "--verbose", cwd="fetched/build")
