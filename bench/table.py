"""Runs each bench/PART/bench.py in turn, and prints their rows as one Markdown table."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from rows import Row

BENCH = Path(__file__).resolve().parent
COLUMNS = ("Work", "Ours", "Peer", "Ratio", "Target", "Result")


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def cells(row: Row) -> tuple[str, ...]:
    targets = []
    if row.target_ratio is not None:
        targets.append(f"ratio ≥ {row.target_ratio:g}")
    if row.target_value is not None:
        targets.append(f"{'≥' if row.better == 'higher' else '≤'} {number(row.target_value)} {row.unit}")
    missed = f"**missed**: {row.reason}" if row.reason else "**missed**"
    return (
        row.work,
        f"{number(row.ours)} {row.unit}",
        "" if row.peer is None else f"{row.peer_name}: {number(row.peer)} {row.unit}",
        "" if row.ratio is None else number(row.ratio),
        ", ".join(targets),
        {None: "", True: "met", False: missed}[row.met],
    )


def line(texts: tuple[str, ...]) -> str:
    return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"


def main() -> int:
    known = sorted(script.parent.name for script in BENCH.glob("*/bench.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these of: {', '.join(known)}")
    parts = parser.parse_args().parts or known

    paths = (BENCH, BENCH.parent / "tests/support", BENCH.parent / "gen")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    rows: list[Row] = []
    failed = []
    for part in parts:
        print(f"Measuring {part}", file=sys.stderr)
        command = [sys.executable, str(BENCH / part / "bench.py")]
        result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=False)
        rows += (Row(**json.loads(text)) for text in result.stdout.splitlines())
        if result.returncode != 0:
            failed.append(part)

    print(line(COLUMNS), "|---|--:|--:|--:|---|---|", *(line(cells(row)) for row in rows), sep="\n")
    if failed:
        print(f"Failed, so rows may be missing: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
