"""Matches the entries of two specs: by name, and what is left by what they are."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from r2gen.diff.rules import Change


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_T = TypeVar("_T", bound=_Named)


@dataclass(frozen=True)
class Pairing(Generic[_T]):
    pairs: list[tuple[_T, _T]]
    removed: list[_T]
    added: list[_T]

    def changes(self, kind: str, owner: str = "") -> list[Change]:
        """The additions, removals and new names, under the rules of this kind of entry."""
        prefix = f"{owner}." if owner else ""
        renamed = [(old.name, new.name) for old, new in self.pairs if old.name != new.name]
        return [
            *(Change(f"{kind}-removed", f"{prefix}{entry.name} is gone") for entry in self.removed),
            *(Change(f"{kind}-added", f"{prefix}{entry.name} is new") for entry in self.added),
            *(Change(f"{kind}-renamed", f"{prefix}{old} is now {prefix}{new}") for old, new in renamed),
        ]


def pair(
    old: Iterable[_T], new: Iterable[_T], identity: Callable[[_T], Hashable] | None = None
) -> Pairing[_T]:
    old_by_name = {entry.name: entry for entry in old}
    new_by_name = {entry.name: entry for entry in new}
    pairs = [(entry, new_by_name.pop(name)) for name, entry in old_by_name.items() if name in new_by_name]
    kept = {entry.name for entry, _ in pairs}
    candidates = {identity(entry): entry for entry in new_by_name.values()} if identity else {}
    removed = []
    for name, entry in old_by_name.items():
        if name in kept:
            continue
        if identity and (twin := candidates.pop(identity(entry), None)):
            pairs.append((entry, new_by_name.pop(twin.name)))
        else:
            removed.append(entry)
    return Pairing(pairs, removed, list(new_by_name.values()))
