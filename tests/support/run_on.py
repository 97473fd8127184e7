"""Runs a test program for CTest: run_on.py MACHINE [--floppy-from DIR] [r2run's options] PROGRAM."""

import shutil
import subprocess
import sys
import tempfile

import r2build

SKIPPED = 77


def main(machine: str, *arguments: str) -> int:
    if not r2build.is_available(machine):
        print(f"skipped: {r2build.NO_KERNEL}")
        return SKIPPED
    with tempfile.TemporaryDirectory() as floppy:
        if arguments[0] == "--floppy-from":
            shutil.copytree(arguments[1], floppy, dirs_exist_ok=True)
            arguments = arguments[2:]
        options = [*r2build.machine_options(machine), "--timeout", "500", "--floppy", floppy]
        return subprocess.call([r2build.R2RUN, *options, *arguments], stdin=subprocess.DEVNULL)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
