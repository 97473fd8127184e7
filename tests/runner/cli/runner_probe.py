"""Runs probe.cpp."""

import contextlib
import subprocess

import r2build

PROBE = r2build.program("runner_probe")
PATIENCE = 120
TIMED_OUT = 124
REFUSED = 125


def command(machine, *arguments, options=(), program=PROBE):
    limit = ["--timeout", PATIENCE]
    words = [r2build.R2RUN, *r2build.machine_options(machine), *limit, *options, program, *arguments]
    return [str(word) for word in words]


def probe(machine, *arguments, options=()):
    return r2build.run(PROBE, *arguments, machine=machine, options=options)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@contextlib.contextmanager
def started(words, **options):
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()
