"""Sizes, allocation, and the rates of the console and of files."""

import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from rows import Row

import r2build

LINE = b"0123456789 abcdefghijklmnopqrstuvwxyz .\n"

LEVEL_1_READ_COST = "level 1 needs listings for the size, and a copy when the buffer ends inside a sector"

SCALED = {
    "ns a line": ["console::write", "r2::println", "printf", "std::cout", "std::cerr"],
    "ns a byte": [
        *["fgetc", "std::getline", "File::read of 16 bytes"],
        *["fputs", "std::ofstream", "Replacement::write", "File::write", "write_file"],
    ],
    "ns an entry": ["fs::list", "directory_iterator"],
}


def output_of(name: str, *args: str, machine: str = "abi3", options: Sequence[str | Path] = ()) -> str:
    result = r2build.run(r2build.program(name), *args, machine=machine, options=options)
    result.check_returncode()
    return result.stdout


def nanoseconds_a_cycle() -> float:
    start_cycles, start = int(output_of("cycles")), time.monotonic_ns()
    time.sleep(1)
    cycles = int(output_of("cycles")) - start_cycles
    return (time.monotonic_ns() - start) / cycles


def timings(output: str, cycle: float) -> dict[str, float]:
    """Nanoseconds a unit of work, by name."""
    return {
        name: float(cycles) * cycle for name, cycles in re.findall(r"^= (.*) = (.*)$", output, re.MULTILINE)
    }


def sizes(scratch: Path) -> None:
    for kind, work, limit in [
        ("console", "console API", 5),
        ("puts", "`puts`", 8),
        ("print", "`r2::print` of a double", 55),
    ]:
        stripped = scratch / kind
        subprocess.run(["strip", "-o", stripped, r2build.program(f"size_{kind}")], check=True)
        Row(
            f"Stripped size, hello by {work}",
            stripped.stat().st_size / 1024,
            "KiB",
            "lower",
            target_value=limit,
        ).report()


def allocation(cycle: float) -> None:
    took = timings(output_of("churn"), cycle)
    for live in (100, 10_000):
        work = f"Allocation churn, {live:,} live blocks (simulator)"
        Row(work, took[f"malloc {live}"], "ns", "lower", took[f"first fit {live}"], "first fit", 2).report()
    for key, replaced in [("malloc 10000", "all of them"), ("malloc 100 of 10000", "100 of them")]:
        work = f"Allocation churn, 10,000 live blocks, replacing {replaced} (simulator)"
        reason = "over 1 MB of blocks misses the processor's first cache; compare the next row"
        Row(
            work,
            took[key],
            "ns",
            "lower",
            took["malloc 100"],
            "100 live",
            0.8,
            reason=reason if key == "malloc 10000" else "",
        ).report()


def whole_file(floppy: Path, cycle: float) -> None:
    for machine, place in [("abi3", "simulator"), ("kernel", "real kernel")]:
        if r2build.is_available(machine):
            options: list[str | Path] = ["--floppy", floppy, "--solo"]
            took = timings(output_of("io_rates", "whole", machine=machine, options=options), cycle)
            for way in ("fread", "ifstream"):
                work = f"Opening and reading a 1 MB file by `{way}` ({place})"
                ours, raw = 1000 / took[way], 1000 / took["raw"]
                reason = LEVEL_1_READ_COST if machine == "kernel" else ""
                Row(work, ours, "MB/s", "higher", raw, "one raw call", 0.9, reason=reason).report()


def wide(floppy: Path, cycle: float) -> None:
    (floppy / "100000.TXT").write_bytes(LINE * (100_000 // len(LINE)))
    for count in (6, 60):
        (floppy / str(count)).mkdir()
        for number in range(count):
            (floppy / str(count) / f"F{number}.TXT").touch()
    took = timings(output_of("io_rates", "wide", options=["--floppy", floppy]), cycle)
    ours, raw = took["r2::println large"], took["abi::print large"]
    Row("A console line by `r2::println` (simulator)", ours, "ns", "lower", raw, "one raw call").report()
    for unit, ways in SCALED.items():
        for way in ways:
            work = f"`{way}`, ten times the work (simulator)"
            Row(work, took[f"{way} large"], unit, "lower", took[f"{way} small"], "small", 0.67).report()


def main() -> None:
    cycle = nanoseconds_a_cycle()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as floppy:
        sizes(Path(scratch))
        allocation(cycle)
        (Path(floppy) / "1000000.TXT").write_bytes(LINE * (1_000_000 // len(LINE)))
        whole_file(Path(floppy), cycle)
        wide(Path(floppy), cycle)


if __name__ == "__main__":
    main()
