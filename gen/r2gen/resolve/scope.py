"""Name lookup, and the state that the resolvers share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypedDict, TypeVar

from r2gen import model
from r2gen.diagnostics import Location, Report, quoted, suggestion
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Number, Word

_T = TypeVar("_T")

_C_INTEGER = re.compile(r"(u?)int(8|16|32|64)(?:_t)?")
_FOREIGN_TYPES = {
    **dict.fromkeys(("usize", "size_t", "uintptr_t"), "u64"),
    **dict.fromkeys(("isize", "ssize_t", "long"), "i64"),
    **dict.fromkeys(("str", "string"), "cstr"),
    **dict.fromkeys(("ptr", "pointer"), "address"),
    "int": "i32",
    "unsigned": "u32",
}


class UnresolvedError(Exception):
    """Gives up on an entry. The cause has been reported, here or where a name that it uses is defined."""


class Table(Generic[_T]):
    """The entries of one kind. A faulty one stays declared, so that its users add no errors of their own."""

    def __init__(self, what: str, declared: Iterable[str], report: Report) -> None:
        self._what = what
        self._declared = set(declared)
        self._report = report
        self.resolved: dict[str, _T] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._declared

    def __getitem__(self, name: Word) -> _T:
        self.require(name)
        if name not in self.resolved:
            raise UnresolvedError
        return self.resolved[name]

    def require(self, name: Word) -> str:
        if name not in self:
            self._report.error(name.at, f"unknown {self._what} {quoted(name)}{suggestion(self._meant(name))}")
            raise UnresolvedError
        return str(name)

    def _meant(self, name: Word) -> str | None:
        return self._report.closest(name.at, name, self._declared)


class _TypeTable(Table[model.Type]):
    def _meant(self, name: Word) -> str | None:
        """Also knows what C and Rust call our types."""
        if integer := _C_INTEGER.fullmatch(name):
            return f"{integer[1] or 'i'}{integer[2]}"
        return _FOREIGN_TYPES.get(name) or super()._meant(name)


class Unique:
    """Reports two uses of one value, with both places."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._owners: dict[object, tuple[str, Location]] = {}

    def claim(self, value: object, owner: str, at: Location, clash: str) -> bool:
        """`clash` ends the sentence "A and B ..."."""
        if value not in self._owners:
            self._owners[value] = owner, at
            return True
        (first, first_at), (second, second_at) = sorted(
            [self._owners[value], (owner, at)], key=lambda o: o[1]
        )
        self._report.conflict(first_at, second_at, f"{first} and {second} {clash}")
        return False


class EntryFields(TypedDict):
    name: str
    doc: str
    since: int
    basis: str | None


class Scope:
    def __init__(self, spec: syntax.Spec, report: Report) -> None:
        self.report = report
        self.levels = sorted(int(level) for level in spec.levels.declared if isinstance(level, int)) or [1]
        self.level_shown_by = {level.feature: int(number) for number, level in spec.levels.items()}
        self.first_level_of: dict[int, int] = {}
        """The level that brought each call number."""
        self.has_unknown_registers = False
        self.errors: Table[model.ErrorCode] = Table("error", spec.errors.declared, report)
        self.features: Table[model.Feature] = Table("feature", spec.features.declared, report)
        self.calls: Table[model.Call] = Table("call", spec.syscalls.declared, report)
        type_names = [*model.PRIMITIVES, "cstr", "bool", *spec.enums.declared, *spec.structs.declared]
        self.types = _TypeTable("type", type_names, report)
        self.types.resolved.update(model.PRIMITIVES)

    def refuse(self, at: Location, message: str) -> UnresolvedError:
        self.report.error(at, message)
        return UnresolvedError()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Lets a block report all of its errors, and gives up after it if there were any."""
        before = self.report.error_count
        yield
        if self.report.error_count > before:
            raise UnresolvedError

    @contextmanager
    def part(self) -> Iterator[None]:
        """Carries on after a faulty part. The enclosing `all_or_nothing` still gives up."""
        try:
            yield
        except UnresolvedError:
            self.report.error_count += 1

    def level(self, since: Number | None, earliest: int | None = None) -> int:
        earliest = self.levels[0] if earliest is None else earliest
        if since is None:
            return earliest
        if since not in self.levels:
            self.report.error(since.at, f"there is no level {since}; the spec has {_listed(self.levels)}")
        elif since < earliest:
            self.report.error(since.at, f"level {since} is before level {earliest}, where its owner appeared")
        return int(since)

    def register(self, name: Word, registers: tuple[str, ...]) -> int:
        """The index of an argument register."""
        if name in registers:
            return registers.index(name)
        if self.has_unknown_registers:
            raise UnresolvedError
        raise self.refuse(name.at, f"'{name}' is not an argument register: {', '.join(registers)}")

    def entry(self, name: str, entry: syntax.Entry) -> EntryFields:
        return EntryFields(
            name=str(name), doc=str(entry.doc), since=self.level(entry.since), basis=entry.basis
        )

    def type(self, name: Word) -> model.Type:
        if name in ("cstr", "bool"):
            raise self.refuse(
                name.at, f"'{name}' is only for {'an argument' if name == 'cstr' else 'a result'}"
            )
        return self.types[name]

    def integer(self, name: Word) -> model.Primitive:
        found = model.PRIMITIVES.get(name)
        if found is None or found.kind != "integer" or found.is_big_endian:
            self.types.require(name)
            raise self.refuse(name.at, f"expected an integer type such as u32, not '{name}'")
        return found

    def fitted(self, number: Number, low: int = 0, high: int = model.ALL_ONES, what: str = "64 bits") -> int:
        if not low <= number <= high:
            self.report.error(number.at, f"{number.spelling} does not fit {what}")
        return int(number)


def _listed(levels: list[int]) -> str:
    return ", ".join(map(str, levels)) if len(levels) < 10 else f"{levels[0]} to {levels[-1]}"
