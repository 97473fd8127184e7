"""Literals and comments for C and C++. Text from the spec enters code only through here."""

import re
import textwrap
from collections.abc import Iterable

from r2gen import model

COLUMNS = 110
# A backslash, also as a trigraph, would join the next line of code to the comment.
_JOINS_NEXT_LINE = re.compile(r"(\\|\?\?/)$")


def comment(text: str | Iterable[str], indent: int = 0) -> str:
    """Makes `///` lines of paragraphs. Those of a list item hang under its first word."""
    lead = " " * indent + "/// "
    lines = []
    for paragraph in (text if isinstance(text, str) else "\n".join(text)).split("\n"):
        if len(lead) + len(paragraph) <= COLUMNS:
            lines.append(paragraph)
        else:
            hang = "  " if paragraph.startswith("- ") else ""
            lines += textwrap.wrap(
                paragraph,
                COLUMNS - len(lead),
                subsequent_indent=hang,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return "\n".join((lead + _JOINS_NEXT_LINE.sub(r"\1 //", line)).rstrip() for line in lines)


def string(text: str) -> str:
    plain = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in text.encode()
    )
    return f'"{"".join(plain)}"'


def hexadecimal(number: int) -> str:
    return f"{number:#04x}"


def literal(number: int) -> str:
    """Decimal for counts, and hexadecimal for what is more likely a mask or an address."""
    if number == -(2**63):
        return f"({number + 1} - 1)"
    return f"{number:#x}" if number >= 1 << 20 else str(number)


def integer_type(primitive: model.Primitive) -> str:
    return f"{'' if primitive.is_signed else 'u'}int{primitive.size * 8}_t"


def declaration(head: str, parameters: list[str], tail: str, indent: int = 0) -> str:
    """Formats `head(parameters)tail` on one line if it fits, and otherwise with a line for each parameter."""
    margin = " " * indent
    line = f"{margin}{head}({', '.join(parameters)}){tail}"
    if len(line) <= COLUMNS or not parameters:
        return line
    return f"{margin}{head}(\n" + ",\n".join(f"{margin}    {p}" for p in parameters) + f"){tail}"
