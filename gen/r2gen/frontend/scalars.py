"""The kinds of scalar in a spec. Each remembers where it stood, and its pattern serves the schema too."""

import re
from typing import ClassVar, Self

from r2gen.diagnostics import Location

# A leading zero is left out: YAML 1.1 reads 010 as 8, and YAML 1.2 as 10.
_UNSIGNED = (
    r"(?:0[xX](?:_?[0-9a-fA-F]){1,32}|0b(?:_?[01]){1,64}|0o(?:_?[0-7]){1,32}|0|[1-9](?:_?[0-9]){0,31})"
)
_NAME = r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*"
_TERM = rf"(?:{_UNSIGNED}|{_NAME}(?:\.{_NAME})?)"


class Token:
    """A scalar that matched its kind's pattern."""

    expected: ClassVar[str]
    pattern: ClassVar[str]
    json_types: ClassVar[tuple[str, ...]] = ("string",)
    is_prose: ClassVar[bool] = False
    at: Location

    @classmethod
    def parse(cls, text: str) -> Self:
        raise NotImplementedError


class Word(Token, str):
    expected = "a word"
    pattern = r"[A-Za-z0-9_]+"

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text)


class Name(Word):
    expected = "a snake_case name"
    pattern = _NAME


class TypeName(Word):
    expected = "a PascalCase name"
    pattern = r"[A-Z][A-Za-z0-9]*"


class Type(Word):
    expected = "a type's name ('count' makes an array, and 'dir' a pointer)"


class Formula(Word):
    expected = "a name or a product such as 'width * height * 3'"
    pattern = rf"{_TERM}(?: *\* *{_TERM})*"


class Instruction(Word):
    expected = "one instruction in AT&T syntax"
    pattern = r"[a-z][A-Za-z0-9 $#,_]*"


class Text(Word):
    expected = "some text without control or text-direction characters"
    # Compilers warn of direction overrides even in a comment, since they can disguise code.
    pattern = r"(?=\s*\S)[^\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+"
    json_types = ("string", "number", "boolean")
    is_prose = True

    @classmethod
    def parse(cls, text: str) -> Self:
        """Folds line breaks as YAML's block styles differ in, and keeps paragraphs."""
        paragraphs = re.split(r"\n\s*\n", text.strip())
        return cls("\n".join(" ".join(paragraph.split()) for paragraph in paragraphs))


class Number(Token, int):
    expected = "a number such as 57 or 0x39, without leading zeros"
    pattern = _UNSIGNED
    json_types = ("integer", "string")
    spelling: str

    @classmethod
    def parse(cls, text: str) -> Self:
        number = cls(text, 0)
        number.spelling = text
        return number


class SignedNumber(Number):
    pattern = f"-?{_UNSIGNED}"


class Range(Token):
    expected = "a range such as 16..31"
    pattern = rf"-?{_UNSIGNED}(?: *\.\. *-?{_UNSIGNED})?"
    json_types = ("integer", "string")

    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high

    @classmethod
    def parse(cls, text: str) -> Self:
        low, _, high = text.partition("..")
        return cls(int(low, 0), int(high or low, 0))
