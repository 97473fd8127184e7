"""What a call costs in the simulator, timed from the host."""

import time

from rows import Row

import r2build


def seconds(kind: str, count: int, machine: str) -> float:
    start = time.perf_counter()
    options = ["--net", "user", "--solo"]
    result = r2build.run(
        r2build.program("bench_sim_program"), kind, str(count), machine=machine, options=options
    )
    result.check_returncode()
    return time.perf_counter() - start


def microseconds_each(kind: str, count: int, machine: str = "abi3", tries: int = 3) -> float:
    """The best of a few runs, less the best of as many that only start and stop."""
    full, empty = (min(seconds(kind, each, machine) for _ in range(tries)) for each in (count, 0))
    return (full - empty) / count * 1e6


def main() -> None:
    real = microseconds_each("calls", 500_000, "kernel", 2) if r2build.is_available("kernel") else None
    Row(
        "A system call (simulator)",
        microseconds_each("calls", 200_000),
        "µs",
        "lower",
        real,
        "the real kernel in QEMU",
    ).report()
    Row(
        "A full frame sent and received (simulator)", microseconds_each("frames", 50_000), "µs", "lower"
    ).report()
    Row(
        "Appending a sector to a 15 MB file (simulator)",
        microseconds_each("append", 30_000),
        "µs",
        "lower",
        microseconds_each("append", 3_000),
        "the same up to 1.5 MB",
    ).report()


if __name__ == "__main__":
    main()
