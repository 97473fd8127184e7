"""gfxdemo's frame rate on the real kernel, and canvas operations in the simulator."""

import collections
import statistics
import subprocess
import sys
import time

from rows import Row

import r2build

SMALL, LARGE = 128, 400


def rates(machine: str, *options: str, work: str = "frames") -> dict[str, float]:
    """Steps a second by the host's clock, in each name's median turn."""
    program = r2build.program("bench_video_program")
    command = [
        str(r2build.R2RUN),
        *r2build.machine_options(machine),
        "--timeout",
        "60",
        *options,
        str(program),
        work,
    ]
    turns: dict[str, list[float]] = collections.defaultdict(list)
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        start = time.perf_counter()
        for line in process.stdout:
            name, steps = line.split()
            end = time.perf_counter()
            turns[name].append(int(steps) / (end - start))
            start = end
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {name: statistics.median(each) for name, each in turns.items()}


def report_frames(work: str, peer_name: str, target: float, *options: str, reason: str = "") -> None:
    fps = rates("kernel", "--solo", *options)
    Row(
        work, fps["gfxdemo"], "fps", "higher", fps["peer"], peer_name, target_ratio=target, reason=reason
    ).report()


def report_operations() -> None:
    steps = rates("abi3", work="operations")
    for name in ("rectangle", "circle", "triangle", "line", "sprite", "text"):
        dimensions = 1 if name == "line" else 2
        ours, peer = (steps[f"{name}:{side}"] * side**dimensions / 1e6 for side in (LARGE, SMALL))
        work = f"Canvas {name}, {LARGE}x{LARGE} (simulator)"
        Row(work, ours, "Mpixel/s", "higher", peer, f"{SMALL}x{SMALL}").report()


def main() -> None:
    if r2build.is_available("kernel"):
        report_frames("gfxdemo, mode 13h (real kernel)", "per-pixel scene", 2)
        extra = "a frame also draws the scene and expands it to 32 bits"
        report_frames("gfxdemo, scaled blit (real kernel)", "bare blit", 0.9, "--graphics", reason=extra)
    else:
        print(f"gfxdemo is skipped: {r2build.NO_KERNEL}", file=sys.stderr)
    report_operations()


if __name__ == "__main__":
    main()
