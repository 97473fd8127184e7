"""Turns a YAML description of a syscall ABI into bindings, layout checks and a reference."""

__version__ = "0.1.0"
