"""Calls, their results and their errors."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from r2gen import naming
from r2gen.model.arguments import (
    Argument,
    Carried,
    Fixed,
    FixedCount,
    Length,
    Pointer,
    Product,
    Request,
    Single,
    String,
    Value,
)
from r2gen.model.types import ALL_ONES, Entry, Enum, Primitive


@dataclass(frozen=True, kw_only=True, eq=False)
class ErrorCode(Entry):
    code: int


# Far from any kernel's codes in either sign, and within an int for the sake of std::error_code.
BINDING_ERRORS = tuple(
    ErrorCode(name=name, doc=doc, since=0, basis=None, code=-1_000_001 - index)
    for index, (name, doc) in enumerate(
        {
            "failed": "The call failed, and the kernel gives no reason.",
            "buffer_too_small": "The buffer is smaller than what the kernel would access.",
            "string_too_long": "The kernel would cut the string.",
            "embedded_nul": "The kernel would stop at a NUL inside the text.",
            "out_of_range": "An argument is outside the range that the kernel handles.",
            "layout_mismatch": "The kernel's records have a size that the spec does not declare.",
        }.items()
    )
)
FAILED = BINDING_ERRORS[0]


@dataclass(frozen=True, kw_only=True)
class Returns:
    kind: Literal[
        "status",
        "nothing",
        "never",
        "only_on_error",
        "value",
        "bool",
        "count",
        "bytes",
        "until_zero",
        "magic",
    ]
    valid: range
    """The raw results that mean success, `failure` aside."""
    type: Primitive | Enum | None = None
    buffer: Pointer | None = None
    failure: int | None = None
    is_inverted: bool = False

    @property
    def can_fail(self) -> bool:
        return self.failure is not None or self.valid != range(ALL_ONES + 1)

    def is_success(self, result: int) -> bool:
        return result in self.valid and result != self.failure


@dataclass(frozen=True, order=True)
class Pattern:
    """Some bits of an argument register have a value."""

    index: int
    mask: int
    bits: int


@dataclass(frozen=True)
class Trial:
    """How the conformance program may make the call."""

    only_bad_pointers: bool
    values: dict[str, int | str]

    def count_of(self, pointer: Pointer) -> int | None:
        """The elements that the kernel may access with these values, if the spec alone can tell."""
        match pointer.extent:
            case Single():
                return 1
            case FixedCount(count):
                return count
            case Length(argument):
                return int(self.values[argument])
            case Product(arguments, (), factor):
                return factor * math.prod(int(self.values[name]) for name in arguments)
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Call(Entry):
    number: int
    is_implemented: bool
    requires: str | None
    unsafe: str | None
    arguments: tuple[Argument, ...]
    returns: Returns
    errors: dict[ErrorCode, str]
    """The cause of each, those that every such call has included."""
    notes: tuple[str, ...]
    trial: Trial | None
    yields_to: set[Pattern] = field(default_factory=set)
    """Register contents that select another call of this number."""

    @property
    def wrapper_name(self) -> str:
        return naming.unsafe_wrapper(self.name) if self.unsafe else self.name

    @cached_property
    def selector(self) -> tuple[Pattern, ...]:
        fixed = [argument for argument in self.arguments if isinstance(argument, Fixed)]
        fixed.sort(key=lambda argument: (argument.place.index, argument.place.shift))
        return tuple(Pattern(f.place.index, f.place.mask, f.value << f.place.shift) for f in fixed)

    @cached_property
    def parameters(self) -> dict[str, Carried]:
        """The named arguments in order, with each request replaced by what it carries."""
        flat: list[Carried] = []
        for argument in self.arguments:
            if isinstance(argument, Request):
                flat.extend(argument.carries)
            elif not isinstance(argument, Fixed):
                flat.append(argument)
        return {parameter.name: parameter for parameter in flat}

    @cached_property
    def addresses(self) -> list[String | Pointer]:
        return [parameter for parameter in self.parameters.values() if not isinstance(parameter, Value)]

    @cached_property
    def requests(self) -> tuple[Request, ...]:
        return tuple(argument for argument in self.arguments if isinstance(argument, Request))

    @cached_property
    def output(self) -> Pointer | None:
        """The one object that the call fills in, if the wrapper can return it instead of taking it."""
        outputs = [p for p in self.parameters.values() if isinstance(p, Pointer) and p.direction == "out"]
        if self.returns.kind not in ("status", "nothing") or len(outputs) != 1:
            return None
        (only,) = outputs
        return (
            only if isinstance(only.extent, Single) and not (only.is_optional or only.is_retained) else None
        )

    def value(self, name: str) -> Value:
        parameter = self.parameters[name]
        assert isinstance(parameter, Value)
        return parameter
