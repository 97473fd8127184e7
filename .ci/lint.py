"""Runs every formatter and linter on the named files, or on all. clang-tidy skips what has not changed."""

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CPP_SUFFIXES = (".cpp", ".hpp", ".c", ".h")


@dataclass(frozen=True)
class Unit:
    """A source file, and the flags under which Clang sees it as its compiler does."""

    source: Path
    flags: tuple[str, ...]


def clang_flags(command: str) -> Iterator[str]:
    words = iter(shlex.split(command))
    for word in words:
        if word in ("-isystem", "-include", "-idirafter"):
            yield from (word, next(words))
        elif word.startswith(("-I", "-D", "-U", "-std=", "-m", "-fno-exceptions", "-fno-rtti")):
            yield word


def units(build: Path) -> dict[Path, Unit]:
    sdk = build / "sdk"
    target_flags = (
        *("-nostdlibinc", "-D__r2__", "-U__linux__", "-U__unix__", "-DCATCH_CONFIG_NO_POSIX_SIGNALS"),
        *(f"-isystem{sdk}/sysroot/include/{folder}" for folder in ("c++", "c++/x86_64-elf")),
        *(f"-idirafter{sdk}/{folder}" for folder in ("sysroot/include", "include")),
    )
    found: dict[Path, Unit] = {}
    # A file that both sides build is checked once, for r2.
    for side, extra in ((build, ()), (build / "r2", target_flags)):
        for entry in json.loads((side / "compile_commands.json").read_text()):
            source = Path(entry["file"])
            unit = Unit(source, (*clang_flags(entry["command"]), *extra, "-w"))
            # A unity build's file stands for those that it includes.
            parts = (
                re.findall(r'#include "(.*)"', source.read_text())
                if source.parent.name == "Unity"
                else [source]
            )
            found |= dict.fromkeys(map(Path, parts), unit)
    return found


def fingerprint(unit: Unit, headers: list[str]) -> str:
    digest = hashlib.sha256(repr(unit.flags).encode())
    for path in (ROOT / ".clang-tidy", unit.source, *map(Path, headers)):
        digest.update(path.read_bytes() if path.exists() else b"gone")
    return digest.hexdigest()


def tidy(unit: Unit, stamps: Path) -> bool:
    stamp = stamps / f"{hashlib.sha256(bytes(unit.source)).hexdigest()}.json"
    if stamp.exists():
        last = json.loads(stamp.read_text())
        if last["fingerprint"] == fingerprint(unit, last["headers"]):
            return True

    # -H lists each header that was read, after a row of dots.
    command = [
        "clang-tidy-19",
        "--quiet",
        f"--config-file={ROOT}/.clang-tidy",
        str(unit.source),
        "--",
        *unit.flags,
        "-H",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"clang-tidy {os.path.relpath(unit.source, ROOT)}\n{result.stdout}", end="", flush=True)
    if result.returncode != 0:
        print(re.sub(r"(?m)^\.+ .*\n", "", result.stderr), end="", flush=True)
        return False
    headers = sorted(set(re.findall(r"(?m)^\.+ (.*)$", result.stderr)))
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.write_text(json.dumps({"headers": headers, "fingerprint": fingerprint(unit, headers)}))
    return True


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.call([*command, *map(str, files)], cwd=ROOT) == 0


def lint_cpp(files: list[Path], build: Path) -> bool:
    handwritten = [file for file in files if not file.is_relative_to(ROOT / "generated")]
    formatted = passes(["clang-format-19", "--dry-run", "--Werror"], handwritten)
    known = units(build)
    unbuilt = [file for file in files if file.suffix in (".cpp", ".c") and file not in known]
    for file in unbuilt:
        print(f"{file}: no target builds it, so clang-tidy cannot check it")
    chosen = dict.fromkeys(known[file] for file in files if file in known)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        results = list(pool.map(lambda unit: tidy(unit, build / "lint"), chosen))
    return formatted and not unbuilt and all(results)


def lint_python(files: list[Path]) -> bool:
    if files and not shutil.which("ruff"):
        sys.exit(
            "ruff is missing, and Debian 12 has none. Get it with: micromamba install -c conda-forge ruff"
        )
    results = [
        passes(["ruff", "check", "--quiet", "--output-format=concise"], files),
        passes(["ruff", "format", "--quiet", "--diff"], files),
    ]

    # Each benchmark's script is called bench.py, so mypy takes them one folder at a time.
    groups: dict[Path, list[Path]] = {}
    for file in files:
        if not file.is_relative_to(ROOT / "tests"):
            groups.setdefault(file.parent if file.is_relative_to(ROOT / "bench") else ROOT, []).append(file)
    os.environ["MYPYPATH"] = os.pathsep.join(("gen", "bench", "tests/support"))
    mypy = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "--follow-imports=silent"]
    return all(results + [passes(mypy, group) for group in groups.values()])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("paths", nargs="*", help="files or folders")
    options = parser.parse_args()

    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *options.paths]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    files = [ROOT / name for name in names if (ROOT / name).is_file()]
    if not files:
        parser.error("no such files in the repository")
    results = [
        lint_python([file for file in files if file.suffix == ".py"]),
        lint_cpp([file for file in files if file.suffix in CPP_SUFFIXES], options.build.resolve()),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
