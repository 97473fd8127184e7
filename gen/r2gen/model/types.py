"""Integers, enums and structs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

ALL_ONES = 2**64 - 1


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry:
    name: str
    doc: str
    since: int
    basis: str | None


@dataclass(frozen=True)
class Primitive:
    name: str
    size: int
    kind: Literal["integer", "byte", "char", "address"] = "integer"
    is_signed: bool = False
    is_big_endian: bool = False

    @property
    def align(self) -> int:
        return self.size

    @property
    def low(self) -> int:
        return -(1 << self.size * 8 - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.size * 8) - 1


PRIMITIVES = {
    primitive.name: primitive
    for primitive in (
        *(Primitive(f"u{size * 8}", size) for size in (1, 2, 4, 8)),
        *(Primitive(f"i{size * 8}", size, is_signed=True) for size in (1, 2, 4, 8)),
        *(Primitive(f"u{size * 8}be", size, is_big_endian=True) for size in (2, 4, 8)),
        Primitive("byte", 1, "byte"),
        Primitive("char", 1, "char"),
        Primitive("address", 8, "address"),
    )
}


@dataclass(frozen=True)
class Member:
    name: str
    value: int
    doc: str
    since: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Enum(Entry):
    base: Primitive
    is_flags: bool
    members: tuple[Member, ...]

    @property
    def size(self) -> int:
        return self.base.size

    @property
    def align(self) -> int:
        return self.base.align

    @property
    def low(self) -> int:
        return self.base.low

    @property
    def high(self) -> int:
        return self.base.high


@dataclass(frozen=True, kw_only=True, eq=False)
class Field:
    name: str
    doc: str
    since: int
    offset: int
    type: "Type"
    count: int | None
    text: Literal["nul", "spaces", "counted"] | None
    text_length: str | None

    @property
    def size(self) -> int:
        return self.type.size * (self.count or 1)

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def spelt_type(self) -> str:
        return self.type.name + (f"[{self.count}]" if self.count else "")


@dataclass(frozen=True, kw_only=True, eq=False)
class Struct(Entry):
    size: int
    align: int
    is_packed: bool
    fields: tuple[Field, ...]
    sizes: dict[int, int]
    """The size from each level that changed it, oldest first."""

    @property
    def has_grown(self) -> bool:
        return len(self.sizes) > 1

    @cached_property
    def fields_by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def size_on(self, level: int) -> int:
        return max((size for since, size in self.sizes.items() if since <= level), default=self.size)


Type = Primitive | Enum | Struct
