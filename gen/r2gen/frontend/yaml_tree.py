"""Reads YAML into located nodes, with aliases and merges resolved and every scalar left as text.

YAML's own typing would turn the name `on` into a boolean and `010` into 8, and its loaders drop duplicate
keys silently, so the tree is built from the parser's events.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from r2gen.diagnostics import Location, Report, quoted

MAX_DEPTH = 32
MAX_EXPANDED_SIZE = 64 << 20
_NODE_COST = 16
_PLAIN_TAGS = {None, "!"} | {f"tag:yaml.org,2002:{t}" for t in ("str", "int", "bool", "seq", "map", "merge")}
_SLIPS = {
    r"^ *\t": "this is a tab, and YAML indents with spaces",
    r"[:-][^\S \t]|^ *[^\S \t]": "this is a no-break or other special space; type a plain one",
    r"^```": "this Markdown fence is not YAML",
    r"^ *(?:- )?\w+: +[^\s\"'{\[&#][^#:]*:(?= |$)": "text with a colon needs quotes",
    r"[:-] [`@%]": "text that starts with this needs quotes",
}
_KEY = re.compile(r" *\w+:")
_KEY_AND_VALUE = re.compile(r" *\w+: +\w")


@dataclass(slots=True)
class Scalar:
    at: Location
    text: str
    is_plain: bool


@dataclass(slots=True)
class Sequence:
    at: Location
    items: list["Node"]


@dataclass(slots=True)
class Mapping:
    at: Location
    entries: dict[str, tuple[Scalar, "Node"]]


Node = Scalar | Sequence | Mapping


def read(text: str, report: Report) -> Node:
    """Returns the document's root. Raises the report's failure if there is no tree to go on with."""
    builder = _TreeBuilder(report)
    try:
        for event in yaml.parse(text, Loader=yaml.CBaseLoader):  # type: ignore[no-untyped-call]
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        notes = [(_at(error.context_mark), str(error.context))] if error.context_mark else []
        at = _at(error.problem_mark)
        report.error(at, f"invalid YAML: {error.problem}", *notes, *_likely_causes(at, report))
        raise report.failure() from None
    except yaml.reader.ReaderError as error:
        before = text.encode()[: error.position].decode(errors="ignore")
        at = Location(before.count("\n"), len(before.rpartition("\n")[2]))
        report.error(at, f"invalid YAML: {error.reason}")
        raise report.failure() from None
    if not builder.roots:
        report.error(Location(0, 0), "the spec is empty")
        raise report.failure()
    for extra in builder.roots[1:]:
        if not (isinstance(extra, Scalar) and not extra.text):
            report.error(extra.at, "a spec is one YAML document, and a second one starts here")
    return builder.roots[0]


def _likely_causes(at: Location, report: Report) -> Iterator[tuple[Location, str]]:
    """Points at the common slips in or just before a line that does not parse. Some are invisible."""
    for number in range(max(0, at.line - 1), at.line + 1):
        for pattern, cause in _SLIPS.items():
            if found := re.search(pattern, report.line(number)):
                yield Location(number, found.end() - 1), cause
    before, line = report.line(at.line - 1) if at.line else "", report.line(at.line)
    if _KEY_AND_VALUE.match(before) and _KEY.match(line) and _indent(line) > _indent(before):
        yield Location(at.line - 1, _indent(before)), "this line is indented less than the next"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _at(mark: yaml.Mark | None) -> Location:
    return Location(mark.line, mark.column) if mark else Location(0, 0)


def _span(event: yaml.Event) -> Location:
    start, end = event.start_mark, event.end_mark
    assert start and end
    return Location(start.line, start.column, end.column - start.column if end.line == start.line else 1)


@dataclass(slots=True)
class _OpenCollection:
    start: yaml.CollectionStartEvent
    size_before: int
    children: list[Node] = field(default_factory=list)


class _TreeBuilder:
    def __init__(self, report: Report) -> None:
        self.roots: list[Node] = []
        self._report = report
        self._open: list[_OpenCollection] = []
        self._anchors: dict[str, tuple[Node, int]] = {}
        # What the tree would take with each alias copied out. Aliases are shared, so nothing is.
        self._expanded_size = 0

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            size_before = self._expanded_size
            self._grow(event, _NODE_COST + len(event.value))
            self._close(event, Scalar(_span(event), event.value, not event.style), size_before)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) == MAX_DEPTH:
                raise self._stop(event, f"the spec nests deeper than the limit of {MAX_DEPTH} levels")
            self._open.append(_OpenCollection(event, self._expanded_size))
            self._grow(event, _NODE_COST)
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self._open.pop()
            at = _span(done.start)
            is_list = isinstance(event, yaml.SequenceEndEvent)
            node: Node = Sequence(at, done.children) if is_list else self._mapping(at, done.children)
            self._close(done.start, node, done.size_before)
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event)

    def _alias(self, event: yaml.AliasEvent) -> None:
        name = str(event.anchor)
        if any(collection.start.anchor == name for collection in self._open):
            raise self._stop(event, f"the alias {quoted(name)} is inside the node that it names")
        if name not in self._anchors:
            self._report.unknown(_span(event), "anchor", name, self._anchors)
            raise self._report.failure()
        node, size = self._anchors[name]
        self._grow(event, size)
        self._append(node)

    def _close(
        self, start: yaml.ScalarEvent | yaml.CollectionStartEvent, node: Node, size_before: int
    ) -> None:
        if start.tag not in _PLAIN_TAGS:
            self._report.error(node.at, f"the tag {quoted(start.tag)} has no meaning in a spec")
        if start.anchor:
            self._anchors[start.anchor] = node, self._expanded_size - size_before
        self._append(node)

    def _append(self, node: Node) -> None:
        (self._open[-1].children if self._open else self.roots).append(node)

    def _grow(self, event: yaml.Event, size: int) -> None:
        self._expanded_size += size
        if self._expanded_size > MAX_EXPANDED_SIZE:
            raise self._stop(event, f"the spec expands past the limit of {MAX_EXPANDED_SIZE >> 20} MiB")

    def _stop(self, event: yaml.Event, message: str) -> Exception:
        self._report.error(_span(event), message)
        return self._report.failure()

    def _mapping(self, at: Location, children: list[Node]) -> Mapping:
        entries: dict[str, tuple[Scalar, Node]] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                self._report.error(key.at, "a key must be a single word")
            elif key.text in entries:
                self._report.conflict(key.at, entries[key.text][0].at, f"duplicate key {quoted(key.text)}")
            else:
                entries[key.text] = key, value
        if "<<" in entries:
            _, merged = entries.pop("<<")
            for source in merged.items if isinstance(merged, Sequence) else [merged]:
                if isinstance(source, Mapping):
                    for name, entry in source.entries.items():
                        entries.setdefault(name, entry)
                else:
                    self._report.error(source.at, "only a mapping can be merged")
        return Mapping(at, entries)
