"""How a spec's names are spelt in the outputs. The collision check and the back ends share it."""

import re

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def c_constant(*parts: str) -> str:
    return "_".join(snake_case(part) for part in parts).upper()


def text_accessor(field: str) -> str:
    return f"{field}_view"


def feature_test(feature: str) -> str:
    return f"has_{feature}"


def unsafe_wrapper(call: str) -> str:
    return f"unsafe_{call}"
