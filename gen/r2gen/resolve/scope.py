"""Name lookup, and the state that the resolvers share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypedDict, TypeVar

from r2gen import model
from r2gen.diagnostics import Location, Report
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Number, Word

_T = TypeVar("_T")


class UnresolvedError(Exception):
    """Gives up on an entry. The cause has been reported, here or where a name that it uses is defined."""


class Table(Generic[_T]):
    """The entries of one kind. A faulty one stays declared, so that its users add no errors of their own."""

    def __init__(self, what: str, declared: Iterable[str], report: Report) -> None:
        self._what = what
        self._declared = set(declared)
        self._report = report
        self.resolved: dict[str, _T] = {}

    def __getitem__(self, name: Word) -> _T:
        self.require(name)
        if name not in self.resolved:
            raise UnresolvedError
        return self.resolved[name]

    def require(self, name: Word) -> str:
        if name not in self._declared:
            self._report.unknown(name.at, self._what, name, self._declared)
            raise UnresolvedError
        return str(name)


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
        self.levels = sorted(map(int, spec.levels)) or [1]
        self.errors: Table[model.ErrorCode] = Table("error", [*spec.errors, *spec.errors.faulty], report)
        self.features: Table[model.Feature] = Table(
            "feature", [*spec.features, *spec.features.faulty], report
        )
        self.calls: Table[model.Call] = Table("call", [*spec.syscalls, *spec.syscalls.faulty], report)
        named_types = [*spec.enums, *spec.enums.faulty, *spec.structs, *spec.structs.faulty]
        self.types: Table[model.Type] = Table(
            "type", [*model.PRIMITIVES, "cstr", "bool", *named_types], report
        )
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
