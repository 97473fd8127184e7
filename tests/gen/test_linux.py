"""The generator knows nothing of r2: a spec of Linux works against the host's kernel and headers."""

import json
import subprocess

import pytest

import specs

SYSTEM_HEADERS = "errno.h fcntl.h sys/epoll.h sys/mman.h sys/stat.h sys/syscall.h sys/utsname.h time.h"
SYSTEM_STRUCTS = {"Stat": "stat", "Timespec": "timespec", "EpollEvent": "epoll_event", "Utsname": "utsname"}
SYSTEM_FIELDS = {"unused": "__glibc_reserved"}
SYSTEM_VALUES = {
    "OpenFlags": "O_RDONLY O_WRONLY O_RDWR O_CREAT O_TRUNC O_CLOEXEC",
    "Protection": "PROT_READ PROT_WRITE PROT_EXEC",
    "MapFlags": "MAP_SHARED MAP_PRIVATE MAP_ANONYMOUS",
    "EpollEvents": "EPOLLIN EPOLLOUT EPOLLHUP",
    "EpollOperation": "EPOLL_CTL_ADD EPOLL_CTL_DEL EPOLL_CTL_MOD",
    "ClockId": "CLOCK_REALTIME CLOCK_MONOTONIC",
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return specs.generate(specs.LINUX.read_text(), tmp_path_factory.mktemp("linux"))


def run(compiler, source, output, folder, *flags):
    assert specs.compile_source(compiler, source, output, "-o", folder / "main", *flags).stderr == ""
    return subprocess.run(folder / "main", capture_output=True, text=True, check=False)


def test_every_layout_and_number_matches_the_system_headers(output):
    model = json.loads((output / "abi.json").read_text())
    facts = [f"SYS_{call['name']} == {call['number']}" for call in model["syscalls"]]
    facts += [f"{error['name'].upper()} == {error['code']}" for error in model["errors"]]
    facts += [f"{constant['name'].upper()} == {constant['value']}" for constant in model["constants"]]
    for enum in model["enums"]:
        macros = SYSTEM_VALUES[enum["name"]].split()
        facts += [
            f"{macro} == {member['value']}" for macro, member in zip(macros, enum["values"], strict=True)
        ]
    for struct in model["structs"]:
        ours, theirs = f"linux64::abi::{struct['name']}", f"struct {SYSTEM_STRUCTS[struct['name']]}"
        facts += [f"sizeof({ours}) == sizeof({theirs})", f"alignof({ours}) == alignof({theirs})"]
        for name in (field["name"] for field in struct["fields"]):
            other = SYSTEM_FIELDS.get(name, name)
            facts.append(f"offsetof({ours}, {name}) == offsetof({theirs}, {other})")
            facts.append(f"sizeof({ours}::{name}) == sizeof((({theirs}*)0)->{other})")
    lines = [f"#include <{header}>" for header in [*SYSTEM_HEADERS.split(), "linux64/abi.hpp"]]
    lines += [f"static_assert({fact});" for fact in facts]
    assert specs.compile_source("g++", "\n".join(lines), output).stderr == ""


@pytest.mark.parametrize("compiler", specs.COMPILERS)
def test_the_example_runs(compiler, output, tmp_path):
    source = specs.LINUX.with_name("main.cpp").read_text()
    assert run(compiler, source, output, tmp_path, "-O2").stdout.startswith("Linux ")


def test_the_c_header_works_on_the_host(output, tmp_path):
    source = """
        #include <linux64/abi.h>
        int main(void) {
            struct linux64_timespec now;
            if (linux64_sys_close(-1) != (uint64_t)-LINUX64_ERROR_EBADF) return 1;
            if (linux64_sys_clock_gettime(LINUX64_CLOCK_ID_REALTIME, &now) != 0) return 2;
            if (now.tv_sec < 1000000000) return 3;
            return linux64_sys_write(1, "from C", 6) != 6;
        }"""
    result = run("gcc", source, output, tmp_path, "-O2")
    assert (result.returncode, result.stdout) == (0, "from C")


def test_the_conformance_program_passes_on_the_host(output, tmp_path):
    result = run("g++", f'#include "{output}/abicheck/abicheck.cpp"', output, tmp_path)
    assert result.returncode == 0, result.stdout
    assert "stat: present; writes 144 bytes of status" in result.stdout
    assert "Clobbered: rcx r11" in result.stdout


def test_the_kernel_side_compiles(output):
    assert specs.compile_source("g++", "#include <linux64/abi/kernel.hpp>", output).stderr == ""
