"""The ABI as a whole, and the parts that belong to no one call."""

from dataclasses import dataclass

from r2gen.model.calls import FAILED, Call, ErrorCode
from r2gen.model.types import ALL_ONES, Entry, Enum, Primitive, Struct


@dataclass(frozen=True, kw_only=True)
class Convention:
    arch: str
    trap: str
    vector: int | None
    """The interrupt that the trap raises, if it is one."""
    number: str
    arguments: tuple[str, ...]
    result: str
    clobbers: tuple[str, ...]
    registers: tuple[str, ...]
    """Every general register but the stack pointer."""
    negates_errors: bool
    missing_call: ErrorCode
    bad_pointer: ErrorCode
    scan: range
    notes: tuple[str, ...]

    def result_of(self, error: ErrorCode) -> int:
        """The raw result by which the kernel reports an error."""
        return -error.code & ALL_ONES if self.negates_errors else error.code

    def refusal_of(self, call: Call) -> int:
        """The raw result of a call that was given a bad pointer."""
        if self.bad_pointer not in call.errors and FAILED in call.errors:
            assert call.returns.failure is not None
            return call.returns.failure
        return 0 if call.returns.kind == "nothing" else self.result_of(self.bad_pointer)


@dataclass(frozen=True)
class Level:
    number: int
    doc: str
    basis: str | None
    feature: str | None


@dataclass(frozen=True)
class Step:
    call: Call
    registers: tuple[int | None, ...]
    """None stands for the result of the set-up step."""


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str
    doc: str
    setup: Step | None
    probe: Step
    answers: int | None
    cleanup: Step | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Region(Entry):
    start: int
    end: int
    is_accepted: bool
    requires: str | None

    @property
    def acceptance(self) -> str:
        """When calls take pointers into it, as the spec says it."""
        return self.requires or ("always" if self.is_accepted else "never")


@dataclass(frozen=True, kw_only=True, eq=False)
class Constant(Entry):
    type: Primitive
    value: int


@dataclass(frozen=True)
class Reserved:
    name: str
    doc: str
    number: int
    answers: ErrorCode


@dataclass(frozen=True, kw_only=True)
class Abi:
    name: str
    doc: str
    convention: Convention
    levels: tuple[Level, ...]
    features: tuple[Feature, ...]
    regions: tuple[Region, ...]
    errors: tuple[ErrorCode, ...]
    constants: tuple[Constant, ...]
    enums: tuple[Enum, ...]
    structs: tuple[Struct, ...]
    """Each after those that it contains."""
    reserved: tuple[Reserved, ...]
    calls: tuple[Call, ...]
    """By number, then by selector."""
