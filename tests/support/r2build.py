"""Where the build left things, and how to run a program. For tests and benchmarks."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("R2_BUILD_DIR", SOURCE / "build"))
SDK = BUILD / "sdk"
R2RUN = BUILD / "host/r2run"
KERNEL = Path(os.environ.get("R2_KERNEL", Path.home() / ".cache/r2/r2.iso"))

MACHINES = ("abi1", "abi2", "abi3", "kernel")
NO_KERNEL = f"there is no kernel image at {KERNEL}; set R2_KERNEL to one"


def program(name: str) -> Path:
    return BUILD / "programs" / f"{name}.elf"


def example(name: str) -> Path:
    return BUILD / "examples" / f"{name}.elf"


def host_program(name: str) -> Path:
    return BUILD / "host" / name


def is_available(machine: str) -> bool:
    return machine != "kernel" or KERNEL.is_file()


def machine_options(machine: str) -> list[str]:
    return ["--kernel", str(KERNEL)] if machine == "kernel" else ["--abi", machine.removeprefix("abi")]


def run(
    elf: Path, *args: str, machine: str = "abi3", options: Sequence[str | Path] = (), timeout: int = 120
) -> subprocess.CompletedProcess[str]:
    """Runs a program through r2run, and captures its output."""
    command = [R2RUN, *machine_options(machine), "--timeout", str(timeout), *options, elf, *args]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
    )
