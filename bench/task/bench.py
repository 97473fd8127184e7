"""Tasks on the host, against Boost.Fiber and Go."""

import subprocess
from pathlib import Path

from rows import Row

import r2build


def measure(*command: str | Path) -> dict[str, float]:
    """The best time for each name that the program prints."""
    times: dict[str, float] = {}
    for line in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
        name, nanoseconds = line.split()
        times[name] = min(float(nanoseconds), times.get(name, float("inf")))
    return times


def main() -> None:
    ours = measure(r2build.host_program("bench_r2_tasks"))
    boost = measure(r2build.host_program("bench_boost_fibers"))
    go = measure("go", "run", Path(__file__).with_name("goroutines.go"))

    def report(work: str, name: str, peer: float, peer_name: str, target: float | None = None) -> None:
        Row(f"{work} (host)", ours[name], "ns", "lower", peer, peer_name, target_ratio=target).report()

    for work, name in (("Task spawn and join", "spawn"), ("Channel round trip", "round_trip")):
        report(work, name, boost[name], "Boost.Fiber", 2)
        report(work, name, go[name], "Go", 2)
    report("Round trip, 10,000 waiters", "waiters_10000", go["waiters_10000"], "Go")
    for how, name in (("plain", "waiters"), ("in a select", "select"), ("with time-outs", "timeout")):
        report(f"Round trip, 10,000 waiters, {how}", f"{name}_10000", ours[f"{name}_1000"], "1,000 waiters")


if __name__ == "__main__":
    main()
