"""Specs for tests and benchmarks, and ways to generate from them."""

import copy
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

import r2build

R2 = r2build.SOURCE / "abi/syscalls.yaml"
LINUX = r2build.SOURCE / "examples/linux_abi/linux.yaml"
GENERATED = r2build.SOURCE / "generated"

COMPILERS = {"g++": "gcc", "clang++-19": "clang-19"}
"""Each C++ compiler that the output is held to, and its C compiler."""
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wconversion", "-Wshadow"]

PRELUDE = """\
format: 1
name: demo
doc: A small ABI.
convention:
  {arch: x86_64, trap: int $0x7f, number: rax, args: [rdi, rsi], result: rax, error_sign: positive,
   missing_call: no_call, bad_pointer: bad_input}
errors:
  bad_input: {code: 0xfc, doc: Refused.}
  no_call: {code: 0xff, doc: Missing.}
"""


def edited(path: Path, *edits: tuple[str, str]) -> str:
    """The spec's text with each (old, new) applied to the first place that it matches."""
    text = path.read_text(encoding="utf-8")
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def data(path: Path) -> dict[str, Any]:
    """The spec as plain values, sharing nothing, so that an edit changes one place."""

    def unshared(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: unshared(value) for key, value in node.items()}
        return [unshared(item) for item in node] if isinstance(node, list) else copy.copy(node)

    result: dict[str, Any] = unshared(yaml.load(path.read_bytes(), yaml.CSafeLoader))
    return result


def text_of(spec: dict[str, Any], **style: Any) -> str:
    return str(yaml.dump(spec, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, **style))


def r2gen(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "r2gen", *arguments]
    return subprocess.run(command, cwd=r2build.SOURCE / "gen", capture_output=True, text=True, check=False)


def generate(text: str, folder: Path) -> Path:
    """Generates from a spec's text, and gives the output folder."""
    (folder / "spec.yaml").write_text(text, encoding="utf-8")
    result = r2gen("generate", folder / "spec.yaml", "--out", folder / "out")
    assert result.returncode == 0, result.stderr
    return folder / "out"


def compile_source(
    compiler: str, source: str, output: Path, *flags: str | Path
) -> subprocess.CompletedProcess[str]:
    """Compiles strictly against an output folder. Without `-o` in the flags it only checks."""
    language = ["-std=c++23", "-xc++"] if compiler in COMPILERS else ["-std=c11", "-xc"]
    mode = [] if "-o" in flags else ["-fsyntax-only"]
    folders = [f"-I{output}/include", f"-I{output}/kernel"]
    command = [compiler, *STRICT, *folders, *mode, *flags, *language, "-"]
    return subprocess.run(command, input=f"{source}\n", capture_output=True, text=True, check=False)
