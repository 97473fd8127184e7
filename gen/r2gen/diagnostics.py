"""Errors that point into the spec, printed the way a compiler prints them."""

import difflib
import functools
import re
from collections.abc import Collection
from typing import NamedTuple

# The same line ends as YAML 1.1, so that the parser's line numbers index this split.
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_EXCERPT_WIDTH = 160
# Looking for a close match reads every candidate, so a spec with countless errors gets only so many.
_MAX_SUGGESTIONS = 100


class UserError(Exception):
    """Stops the command. The message is complete and ready to print."""


class Location(NamedTuple):
    """A stretch of one source line, counted from zero."""

    line: int
    column: int
    width: int = 1


class _Diagnostic(NamedTuple):
    at: Location
    message: str
    notes: tuple[tuple[Location, str], ...]


class Report:
    """Collects the errors of one spec, so that a run shows them all."""

    def __init__(self, file_name: str, text: str) -> None:
        self._file_name = file_name
        self._text = text
        self._diagnostics: set[_Diagnostic] = set()
        self._suggestions: dict[tuple[Location, str], str | None] = {}
        self.error_count = 0

    def error(self, at: Location, message: str, *notes: tuple[Location, str]) -> None:
        # A set, because an aliased node is checked once for each use.
        self._diagnostics.add(_Diagnostic(at, message, notes))
        self.error_count += 1

    def conflict(self, one: Location, other: Location, message: str) -> None:
        """Reports two places that cannot both stand, blaming the later."""
        self.error(max(one, other), message, (min(one, other), "the other one is here"))

    def closest(self, at: Location, word: str, candidates: Collection[str]) -> str | None:
        """Remembers its answers, so that every use of an aliased node gives the same message."""
        if (at, word) not in self._suggestions and len(self._suggestions) < _MAX_SUGGESTIONS:
            by_folded_case = {candidate.lower(): candidate for candidate in sorted(candidates)}
            matches = difflib.get_close_matches(word[:_EXCERPT_WIDTH].lower(), by_folded_case, n=1)
            self._suggestions[at, word] = by_folded_case[matches[0]] if matches else None
        meant = self._suggestions.get((at, word))
        return meant if meant in candidates else None

    def unknown(self, at: Location, what: str, word: str, candidates: Collection[str]) -> str | None:
        """Reports a word that names nothing, and returns what was probably meant."""
        meant = self.closest(at, word, candidates)
        self.error(at, f"unknown {what} {quoted(word)}{suggestion(meant)}")
        return meant

    @functools.cached_property
    def _lines(self) -> list[str]:
        return _LINE_END.split(self._text)

    def line(self, number: int) -> str:
        return self._lines[number] if number < len(self._lines) else ""

    def failure(self) -> UserError:
        parts = []
        for at, message, notes in sorted(self._diagnostics):
            parts.append(self._render(at, f"error: {message}"))
            parts.extend(self._render(note_at, f"note: {note}") for note_at, note in notes)
        count = len(self._diagnostics)
        return UserError("\n".join([*parts, f"{count} error{'' if count == 1 else 's'}"]))

    def _render(self, at: Location, message: str) -> str:
        start = max(0, at.column - _EXCERPT_WIDTH * 3 // 4)
        line = self.line(at.line)
        excerpt = "".join(c if c.isprintable() else " " for c in line[start : start + _EXCERPT_WIDTH])
        indent = at.column - start
        caret = " " * indent + "^" + "~" * (min(at.width, len(excerpt) - indent) - 1)
        number = f"{at.line + 1:5}"
        return (
            f"{self._file_name}:{at.line + 1}:{at.column + 1}: {message}\n"
            f"{number} | {excerpt}\n{' ' * len(number)} | {caret}"
        )


def suggestion(meant: str | None) -> str:
    return f"; did you mean '{meant}'?" if meant else ""


def quoted(text: str) -> str:
    """Quotes user text for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
