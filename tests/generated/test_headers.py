"""The headers stand alone, and what should not compile does not."""

import shutil
import subprocess
from pathlib import Path

import pytest

import specs
from specs import GENERATED, compile_source

HEADERS = sorted(path.relative_to(GENERATED / "include") for path in (GENERATED / "include").rglob("*.hpp"))
BUSY_LOOP = f'#include "{Path(__file__).with_name("busy_loop.cpp")}"'


@pytest.mark.parametrize("compiler", specs.COMPILERS)
def test_each_header_compiles_by_itself(compiler):
    headers = [*HEADERS, "r2/abi.h", "r2/abi/kernel.hpp"]
    errors = {
        header: compile_source(compiler, f"#include <{header}>", GENERATED).stderr for header in headers
    }
    assert errors == dict.fromkeys(headers, "")


@pytest.mark.parametrize("compiler", specs.COMPILERS.values())
def test_the_c_header_compiles_as_c11(compiler):
    assert compile_source(compiler, "#include <r2/abi.h>", GENERATED).stderr == ""


@pytest.mark.parametrize("compiler", specs.COMPILERS)
@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ('VfsDirEntry entries[32]; (void)list_dir("/", entries);', "smaller than what the kernel accesses"),
        (
            "std::array<std::byte, 1514> frame; (void)receive_poll(frame);",
            "smaller than what the kernel accesses",
        ),
        ("std::byte* frame = nullptr; (void)receive_poll(frame);", "AtLeast"),
        ("const std::array<std::byte, 2048> frame{}; (void)receive_poll(frame);", "AtLeast"),
        ('(void)chdir(std::string_view("unterminated"));', "CStr"),
        ("clear_screen();", "nodiscard"),
    ],
)
def test_misuse_does_not_compile(compiler, statements, message):
    source = f"#include <r2/abi.hpp>\nnamespace r2::abi {{ void misuse() {{ {statements} }} }}"
    result = compile_source(compiler, source, GENERATED)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize(
    ("header", "old", "new", "messages"),
    [
        (
            "abi/types.hpp",
            "Unaligned<std::uint16_t> year;",
            "std::uint16_t year;",
            ["Rtc must be 7 bytes", "Rtc must have alignment 1", "Rtc::year must be at offset 5"],
        ),
        (
            "abi/types.hpp",
            "std::uint8_t is_dir;",
            "std::uint16_t is_dir;",
            ["VfsDirEntry::is_dir must have width 1"],
        ),
        (
            "abi/types.hpp",
            "struct FbInfo {",
            "struct FbInfo { ~FbInfo();",
            ["FbInfo must be trivially copyable"],
        ),
        ("abi.h", "uint16_t year;", "uint32_t year;", ["Rtc must be 7 bytes", "Rtc::year must have width 2"]),
    ],
)
def test_a_tampered_struct_is_caught_by_name(header, old, new, messages, tmp_path):
    shutil.copytree(GENERATED / "include", tmp_path / "include")
    path = tmp_path / "include/r2" / header
    path.write_text(specs.edited(path, (old, new)))
    compiler, top = ("gcc", "abi.h") if header == "abi.h" else ("g++", "abi.hpp")
    errors = compile_source(compiler, f"#include <r2/{top}>", tmp_path).stderr
    failures = [line for line in errors.splitlines() if "static assertion failed" in line]
    assert [message for message in messages if not any(message in line for line in failures)] == []


def run_busy_loop(compiler, level, output, folder):
    assert compile_source(compiler, BUSY_LOOP, output, level, "-fPIE", "-o", folder / "loop").stderr == ""
    return subprocess.run(folder / "loop", timeout=60, check=False).returncode


@pytest.mark.parametrize("compiler", specs.COMPILERS)
@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-Os"])
def test_live_values_survive_the_clobbers(compiler, level, tmp_path):
    assert run_busy_loop(compiler, level, GENERATED, tmp_path) == 0


def test_that_loop_does_notice_an_undeclared_clobber(tmp_path):
    output = specs.generate(specs.edited(specs.R2, ("clobbers: [rcx, r9]", "clobbers: []")), tmp_path)
    assert run_busy_loop("g++", "-O2", output, tmp_path) != 0
