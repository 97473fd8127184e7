"""How long r2run takes, and the cost of the system and process calls."""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from rows import Row

import r2build

HELLO = r2build.example("hello")
WORK = r2build.program("bench_runner_work")


def milliseconds(*words: object, runs: int = 5) -> float:
    """The median time of r2run, from its start to its end."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([r2build.R2RUN, *map(str, words)], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def microseconds_each(what: str, count: int, *options: object, runs: int = 3) -> float:
    busy, idle = (milliseconds(*options, WORK, what, steps, runs=runs) for steps in (count, 0))
    return (busy - idle) * 1000 / count


def start_up() -> None:
    hello = milliseconds(HELLO, runs=31)
    Row("`r2run hello.elf` (simulator)", hello, "ms", "lower", target_value=20).report()
    networked = milliseconds("--net", "user", HELLO, runs=11)
    Row("The same with `--net user`", networked, "ms", "lower", target_value=20).report()
    if r2build.is_available("kernel"):
        boot = milliseconds("--kernel", r2build.KERNEL, HELLO, runs=3)
        Row("`r2run hello.elf`", hello, "ms", "lower", boot, "booting", target_ratio=30).report()
        line = microseconds_each("line", 2000, "--kernel", r2build.KERNEL, "--solo", runs=1)
        Row("An 80-byte line through `r2run --kernel --solo`", line, "µs", "lower").report()


def floppy_size() -> None:
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for count in (20, 200):
            for number in range(count):
                Path(folder, f"F{number}").write_bytes(bytes(6000))
            times.append(milliseconds("--floppy", folder, HELLO, runs=11))
    Row("`r2run --floppy`, 200 files of 6 kB", times[1], "ms", "lower", times[0], "20 files").report()


def system_calls() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(WORK, Path(folder, "WORK.ELF"))
        for work, what, count in (
            ("`system::info`", "info", 20_000),
            ("`process::list`", "list", 10_000),
            ("A message sent and received", "message", 10_000),
            ("`process::run`", "run", 30),
        ):
            each = microseconds_each(what, count, "--floppy", folder)
            Row(f"{work} (simulator)", each, "µs", "lower").report()


if __name__ == "__main__":
    start_up()
    floppy_size()
    system_calls()
