"""Derives the validator and the JSON Schema from the annotations in `syntax`, so they cannot disagree."""

import dataclasses
import re
import types
import typing
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, Literal, TypeVar

from r2gen.diagnostics import Location, Report, quoted, suggestion
from r2gen.frontend.scalars import Token
from r2gen.frontend.yaml_tree import Mapping, Node, Scalar, Sequence

Json = dict[str, Any]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

# As in "call #3", which nobody means as a comment.
_CUT_AT_HASH = re.compile(r" #\d")

INVALID: Any = object()
"""Stands for a value whose error has been reported."""


class Record:
    """A mapping with fixed keys. Subclasses are dataclasses, and a trailing underscore escapes a keyword."""

    survives_unknown_keys: ClassVar[bool] = False
    """So much depends on the record that checking goes on, with a misspelt key taken as what was meant."""
    dispensable: ClassVar[frozenset[str]] = frozenset()
    """Keys that checking can go on without. A missing or faulty one is reported, and becomes None."""
    at: Location
    written: dict[str, tuple[Scalar, Node]]

    def where(self, key: str) -> Location:
        """The place of a key's value, or of the record if the key was left out."""
        return self.written[key][1].at if key in self.written else self.at


class Section(dict[_Key, _Value], Generic[_Key, _Value]):
    """Named entries that stand or fall one by one, so that a faulty one hides no error in the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.faulty: set[Any] = set()
        """The keys of the entries that were left out."""

    @property
    def declared(self) -> list[Any]:
        return [*self, *self.faulty]


class Shape(ABC):
    node_type: type
    expected: str

    def bind(self, node: Node, owner: Location, report: Report) -> Any:
        """Returns the node's value, or INVALID. `owner` is the key that the node stands under."""
        if self.fits(node):
            return self.convert(node, owner, report)
        if isinstance(node, Scalar) and node.is_plain and not node.text:
            # `errors:` with nothing after it is an empty collection.
            empties: list[Node] = [Mapping(owner, {}), Sequence(owner, [])]
            for empty in empties:
                if self.fits(empty):
                    return self.convert(empty, owner, report)
            report.error(owner, f"the value is missing: expected {self.expected}")
        elif isinstance(node, Scalar):
            hint = suggestion(report.closest(node.at, node.text, self.words()))
            report.error(node.at, f"expected {self.expected}, not {quoted(node.text)}{hint}")
        else:
            found = "a list" if isinstance(node, Sequence) else "a mapping"
            report.error(node.at, f"expected {self.expected}, not {found}")
        return INVALID

    def fits(self, node: Node) -> bool:
        return isinstance(node, self.node_type)

    def words(self) -> list[str]:
        return []

    @abstractmethod
    def convert(self, node: Any, owner: Location, report: Report) -> Any: ...

    @abstractmethod
    def schema(self, definitions: Json) -> Json: ...


class _TokenShape(Shape):
    def __init__(self, kind: type[Token]) -> None:
        self._kind = kind
        self._matches = re.compile(kind.pattern).fullmatch
        self.expected = kind.expected

    def fits(self, node: Node) -> bool:
        return isinstance(node, Scalar) and self._matches(node.text) is not None

    def bind(self, node: Node, owner: Location, report: Report) -> Any:
        if self._kind.is_prose and isinstance(node, Mapping) and len(node.entries) == 1:
            report.error(node.at, "expected text, not a mapping; text with a colon needs quotes")
            return INVALID
        return super().bind(node, owner, report)

    def convert(self, node: Scalar, owner: Location, report: Report) -> Token:
        end = node.at.column + node.at.width
        if self._kind.is_prose and node.is_plain and _CUT_AT_HASH.match(report.line(node.at.line), end):
            report.error(
                Location(node.at.line, end + 1), "YAML starts a comment here; quote text that has ' #'"
            )
        token = self._kind.parse(node.text)
        token.at = node.at
        return token

    def schema(self, definitions: Json) -> Json:
        name = self._kind.__name__
        definitions[name] = {"type": list(self._kind.json_types), "pattern": f"^(?:{self._kind.pattern})$"}
        return {"$ref": f"#/definitions/{name}"}


class _ChoiceShape(Shape):
    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values
        self.expected = " or ".join(f"'{word}'" for word in values)

    def fits(self, node: Node) -> bool:
        return isinstance(node, Scalar) and node.text.lower() in self._values

    def words(self) -> list[str]:
        return list(self._values)

    def convert(self, node: Scalar, owner: Location, report: Report) -> Any:
        return self._values[node.text.lower()]

    def schema(self, definitions: Json) -> Json:
        return {"enum": list(self._values.values())}


class _ListShape(Shape):
    node_type = Sequence
    expected = "a list"

    def __init__(self, item: Shape) -> None:
        self._item = item

    def convert(self, node: Sequence, owner: Location, report: Report) -> Any:
        items = [self._item.bind(item, item.at, report) for item in node.items]
        return INVALID if any(item is INVALID for item in items) else items

    def schema(self, definitions: Json) -> Json:
        return {"type": ["array", "null"], "items": self._item.schema(definitions)}


class _MapShape(Shape):
    node_type = Mapping
    expected = "a mapping"

    def __init__(self, key: Shape, value: Shape, *, is_section: bool) -> None:
        self._key = key
        self._value = value
        self._is_section = is_section

    def convert(self, node: Mapping, owner: Location, report: Report) -> Any:
        section: Section[Any, Any] = Section()
        places: dict[Any, Location] = {}
        for key_node, value_node in node.entries.values():
            key = self._key.bind(key_node, key_node.at, report)
            value = self._value.bind(value_node, key_node.at, report)
            if key is INVALID or value is INVALID:
                section.faulty.add(key_node.text if key is INVALID else key)
            elif key in places:
                report.conflict(key_node.at, places[key], f"duplicate key {quoted(key_node.text)}")
            else:
                section[key], places[key] = value, key_node.at
        return section if self._is_section or not section.faulty else INVALID

    def schema(self, definitions: Json) -> Json:
        return {
            "type": ["object", "null"],
            "propertyNames": self._key.schema(definitions),
            "additionalProperties": self._value.schema(definitions),
        }


class _RecordShape(Shape):
    node_type = Mapping
    expected = "a mapping"

    def __init__(self, record: type[Record]) -> None:
        self._record = record
        self._fields = {field.name.rstrip("_"): field for field in dataclasses.fields(record)}
        self._shapes = {key: shape_of(field.type) for key, field in self._fields.items()}
        self._required = [key for key, field in self._fields.items() if field.metadata["required"]]

    def convert(self, node: Mapping, owner: Location, report: Report) -> Any:
        values: dict[str, Any] = {}
        written = dict(node.entries)
        is_valid = True
        previous: Scalar | None = None
        for key, (key_node, value_node) in node.entries.items():
            if key in self._fields:
                values[key] = self._shapes[key].bind(value_node, key_node.at, report)
            else:
                # Without the key an entry may mean something else, and cause errors that are none.
                is_valid = is_valid and self._record.survives_unknown_keys
                if _follows_comma(key_node, value_node, previous):
                    report.error(key_node.at, "text with a comma needs quotes inside { }")
                elif meant := report.unknown(key_node.at, "key", key, self._fields.keys() - written.keys()):
                    shape, written[meant] = self._shapes[meant], (key_node, value_node)
                    if is_valid and shape.fits(value_node):
                        values[meant] = shape.bind(value_node, key_node.at, report)
            previous = key_node
        for key in self._required:
            if key not in written:
                report.error(owner, f"the key '{key}' is missing")
            values.setdefault(key, INVALID)
        values |= {key: None for key in self._record.dispensable if values.get(key) is INVALID}
        if not is_valid or any(value is INVALID for value in values.values()):
            return INVALID
        record = self._record(**{self._fields[key].name: value for key, value in values.items()})
        record.at, record.written = owner, written
        return record

    def schema(self, definitions: Json) -> Json:
        name = self._record.__name__
        definitions[name] = {
            "type": "object",
            "properties": {
                key: {"description": field.metadata["doc"], "allOf": [self._shapes[key].schema(definitions)]}
                for key, field in self._fields.items()
            },
            "required": self._required,
            "additionalProperties": False,
        }
        return {"$ref": f"#/definitions/{name}"}


def _follows_comma(key: Scalar, value: Node, previous: Scalar | None) -> bool:
    """Inside { }, YAML takes the words after a comma for a key without a value."""
    is_after_doc = previous is not None and previous.text == "doc" and previous.at.line == key.at.line
    return isinstance(value, Scalar) and not value.text and (" " in key.text or is_after_doc)


class _UnionShape(Shape):
    def __init__(self, options: list[Shape]) -> None:
        self._options = options
        self.expected = ", or ".join(option.expected for option in options)

    def fits(self, node: Node) -> bool:
        return any(option.fits(node) for option in self._options)

    def words(self) -> list[str]:
        return [word for option in self._options for word in option.words()]

    def convert(self, node: Node, owner: Location, report: Report) -> Any:
        return next(option for option in self._options if option.fits(node)).convert(node, owner, report)

    def schema(self, definitions: Json) -> Json:
        return {"anyOf": [option.schema(definitions) for option in self._options]}


class _AnyShape(Shape):
    node_type = object
    expected = "anything"

    def convert(self, node: Node, owner: Location, report: Report) -> None:
        return None

    def schema(self, definitions: Json) -> Json:
        return {}


def shape_of(annotation: Any) -> Shape:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        options = [shape_of(argument) for argument in arguments if argument is not types.NoneType]
        return options[0] if len(options) == 1 else _UnionShape(options)
    if origin is Literal:
        return _ChoiceShape({word: word for word in arguments})
    if origin is list:
        return _ListShape(shape_of(arguments[0]))
    if origin in (dict, Section):
        return _MapShape(shape_of(arguments[0]), shape_of(arguments[1]), is_section=origin is Section)
    if annotation is bool:
        return _ChoiceShape({"true": True, "false": False})
    if annotation is object:
        return _AnyShape()
    return _TokenShape(annotation) if issubclass(annotation, Token) else _RecordShape(annotation)


def json_schema(root: type[Record]) -> Json:
    definitions: Json = {}
    shape_of(root).schema(definitions)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": root.__doc__,
        **definitions.pop(root.__name__),
        "definitions": dict(sorted(definitions.items())),
    }
