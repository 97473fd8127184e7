"""Runs the scenarios of scenarios.cpp on the simulator."""

import subprocess

import pytest

import r2build

PROGRAM = r2build.program("sim_scenarios")

on_each_level = pytest.mark.parametrize("level", [1, 2, 3])


def run(*words, level=3, options=()):
    return r2build.run(PROGRAM, *words, machine=f"abi{level}", options=options)


def values(*words, **how):
    """The NAME=NUMBER lines of a run that succeeds."""
    result = run(*words, **how)
    assert result.returncode == 0, result.stderr
    return {name: int(value) for name, value in (line.split("=") for line in result.stdout.splitlines())}


def by_level(level, *choices):
    return choices[level - 1]


def assemble(path, source):
    """Builds a program that owes nothing to the SDK."""
    flags = ["-nostdlib", "-static", "-Wl,-N,-Ttext=0x600000,--build-id=none,--no-warn-rwx-segments"]
    text = f".intel_syntax noprefix\n.globl _start\n_start:\n{source}\n"
    subprocess.run(["g++", *flags, "-x", "assembler", "-", "-o", path], input=text, text=True, check=True)
    return path
