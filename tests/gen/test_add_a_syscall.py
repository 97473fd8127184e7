"""The YAML and C++ of docs/add-a-syscall.md fit today's spec, simulator and runtime."""

import re
import subprocess

import pytest

import r2build
import specs

PAGE = (r2build.SOURCE / "docs/add-a-syscall.md").read_text()
STRUCT, CALL = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
HANDLER, PROGRAM = re.findall(r"```c\+\+\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    edits = ("\nstructs:\n", f"\nstructs:\n{STRUCT}"), ("\nsyscalls:\n", f"\nsyscalls:\n{CALL}")
    return specs.generate(specs.edited(specs.R2, *edits), tmp_path_factory.mktemp("added"))


def errors_of(source, output):
    folders = [
        output / "include",
        output / "kernel",
        r2build.SOURCE / "runner",
        r2build.SOURCE / "runtime/include",
    ]
    command = ["g++", "-std=c++23", "-fsyntax-only", *(f"-I{folder}" for folder in folders), "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr


def test_the_edit_is_two_compatible_changes(output):
    result = specs.r2gen("diff", specs.R2, output.parent / "spec.yaml")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "0 breaking, 2 compatible")


def test_the_handler_fits_the_simulator(output):
    source = f"""
        #include "sim/calls/system_calls.hpp"
        namespace r2run::sim {{ class Added : public SystemCalls {{ {HANDLER} }}; }}"""
    assert errors_of(source, output) == ""


def test_the_program_compiles(output):
    assert errors_of(PROGRAM, output) == ""
