"""What a call takes: where each argument travels, and how far a pointer reaches."""

from dataclasses import dataclass
from typing import Literal

from r2gen.model.types import Enum, Field, Primitive, Struct, Type


@dataclass(frozen=True)
class InRegister:
    register: str
    index: int
    shift: int = 0
    width: int = 64

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    def __str__(self) -> str:
        if self.width == 64:
            return self.register
        if self.width == 1:
            return f"{self.register} bit {self.shift}"
        return f"{self.register} bits {self.shift}..{self.shift + self.width - 1}"


@dataclass(frozen=True)
class InField:
    request: str
    struct: Struct
    field: Field

    def __str__(self) -> str:
        return f"{self.struct.name}.{self.field.name}"


Place = InRegister | InField


@dataclass(frozen=True)
class Single:
    """One object."""

    def __str__(self) -> str:
        return "1"


@dataclass(frozen=True)
class FixedCount:
    count: int

    def __str__(self) -> str:
        return str(self.count)


@dataclass(frozen=True)
class Length:
    """Another argument holds the count, and the wrapper fills it in from the buffer's size."""

    argument: str

    def __str__(self) -> str:
        return self.argument


@dataclass(frozen=True)
class Query:
    """A field of the struct that another call gives."""

    call: str
    field: str

    def __str__(self) -> str:
        return f"{self.call}.{self.field}"


@dataclass(frozen=True)
class Product:
    arguments: tuple[str, ...]
    queries: tuple[Query, ...]
    factor: int

    def __str__(self) -> str:
        return " * ".join(map(str, [*self.arguments, *self.queries] + [self.factor] * (self.factor != 1)))


@dataclass(frozen=True)
class Peek:
    offset: int
    type: Primitive

    def __str__(self) -> str:
        return f"the {self.type.name} at offset {self.offset}"


@dataclass(frozen=True)
class Framing:
    tag: Peek | None
    tag_value: int
    length: Peek | None
    plus: int

    def __str__(self) -> str:
        length = " + ".join(str(term) for term in (self.plus, self.length) if term)
        return f"{length} if {self.tag} is {self.tag_value:#06x}" if self.tag else length


@dataclass(frozen=True)
class Framed:
    """The buffer's own header tells the kernel how much to read."""

    cases: tuple[Framing, ...]
    max: int | None

    def __str__(self) -> str:
        return "; ".join([*map(str, self.cases), *([f"at most {self.max}"] if self.max else [])])


@dataclass(frozen=True)
class Unknown:
    min: int

    def __str__(self) -> str:
        return f"unknown, at least {self.min}" if self.min else "unknown"


Extent = Single | FixedCount | Length | Product | Framed | Unknown


def least_count(extent: Extent) -> int:
    """The elements that a buffer needs whatever the other arguments are."""
    match extent:
        case FixedCount(count) | Unknown(count):
            return count
    return 0


@dataclass(frozen=True)
class Fixed:
    place: InRegister
    value: int


@dataclass(frozen=True, kw_only=True)
class Value:
    name: str
    doc: str
    place: Place
    type: Primitive | Enum
    low: int
    high: int
    length_of: str | None = None


@dataclass(frozen=True, kw_only=True)
class _Address:
    name: str
    doc: str
    place: Place
    is_optional: bool
    is_checked: bool
    is_verified: bool


@dataclass(frozen=True, kw_only=True)
class String(_Address):
    max: int


@dataclass(frozen=True, kw_only=True)
class Pointer(_Address):
    type: Type
    direction: Literal["in", "out", "inout"]
    extent: Extent
    is_zeroed: bool
    is_retained: bool
    is_measured: bool
    stops_at_nul: bool
    untouched: str | None

    @property
    def is_written(self) -> bool:
        return self.direction != "in"


Carried = Value | String | Pointer


@dataclass(frozen=True, kw_only=True)
class Request:
    """A struct that the wrapper builds from its own parameters."""

    name: str
    doc: str
    place: InRegister
    type: Struct
    carries: tuple[Carried, ...]


Parameter = Carried | Request
Argument = Fixed | Parameter
