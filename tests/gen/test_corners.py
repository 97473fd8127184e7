"""Whatever the validator accepts, the outputs compile."""

from pathlib import Path

import pytest

import specs

SMALLEST = specs.PRELUDE.replace("[rdi, rsi]", "[]") + "syscalls:\n  nop: {number: 0, doc: D.}\n"
SPECS = {"corners": Path(__file__).with_name("corners.yaml").read_text(), "demo": SMALLEST}


@pytest.mark.parametrize("compiler", specs.COMPILERS)
@pytest.mark.parametrize("name", SPECS)
def test_every_output_compiles(name, compiler, tmp_path):
    output = specs.generate(SPECS[name], tmp_path)
    headers = [f"{name}/abi.h", f"{name}/abi/kernel.hpp", f"{output}/abicheck/abicheck.cpp"]
    source = "\n".join(f"#include <{header}>" for header in headers)
    assert specs.compile_source(compiler, source, output).stderr == ""
    assert specs.compile_source(specs.COMPILERS[compiler], f"#include <{name}/abi.h>", output).stderr == ""


def test_fields_that_an_older_kernel_lacks_are_zeroed(tmp_path):
    calls = (specs.generate(SPECS["corners"], tmp_path) / "include/corners/abi/calls.hpp").read_text()
    assert "    two = {};\n" in calls
    assert "    if (has_five) *has_five = {};\n" in calls


def test_a_probe_stops_when_its_setup_gives_an_error(tmp_path):
    features = (specs.generate(SPECS["corners"], tmp_path) / "include/corners/abi/features.hpp").read_text()
    assert "    if (setup != 0) return false;\n" in features
