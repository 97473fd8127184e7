"""Draws a struct's bytes, eight to a row, as boxes for an SVG template."""

from dataclasses import dataclass

from r2gen import model

ROW_BYTES = 8
_BYTE_WIDTH = 96
_ROW_HEIGHT = 28
_LEFT = 56
_TOP = 24
_CHARACTER_WIDTH = 7.3
_PADDING = 8
_FILLS = ("#dbeafe", "#dcfce7", "#fef3c7", "#fce7f3", "#ede9fe")


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    fill: str
    label: str
    is_appended: bool

    @property
    def squeezed_width(self) -> int | None:
        room = self.width - _PADDING
        return room if len(self.label) * _CHARACTER_WIDTH > room else None


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    row_height: int
    columns: list[int]
    """The centre of each byte."""
    rows: list[tuple[int, int]]
    """The top and the offset of each row."""
    boxes: list[Box]


def draw(struct: model.Struct) -> Picture:
    """Rows that lie wholly in one field are drawn as one, so a picture grows with fields, not bytes."""
    tops: dict[int, int] = {}
    boxes = []
    for index, field in enumerate(struct.fields):
        pieces = _pieces(field)
        widest = max(pieces, key=lambda piece: piece[1] - piece[0])
        for piece in pieces:
            start, end = piece
            column = start % ROW_BYTES
            top = tops.setdefault(start - column, _TOP + len(tops) * _ROW_HEIGHT)
            width = min(end - start, ROW_BYTES) * _BYTE_WIDTH
            label = _label(field, width) if piece == widest else "…"
            fill = _FILLS[index % len(_FILLS)]
            boxes.append(
                Box(_LEFT + column * _BYTE_WIDTH, top, width, fill, label, field.since > struct.since)
            )
    return Picture(
        width=_LEFT + ROW_BYTES * _BYTE_WIDTH + _PADDING,
        height=_TOP + len(tops) * _ROW_HEIGHT + _PADDING,
        row_height=_ROW_HEIGHT,
        columns=[_LEFT + column * _BYTE_WIDTH + _BYTE_WIDTH // 2 for column in range(ROW_BYTES)],
        rows=[(top, offset) for offset, top in tops.items()],
        boxes=boxes,
    )


def _pieces(field: model.Field) -> list[tuple[int, int]]:
    """Cuts a field into the rest of its first row, its whole rows, and the start of its last row."""
    first_cut = min(field.end, field.offset + -field.offset % ROW_BYTES)
    last_cut = max(first_cut, field.end - field.end % ROW_BYTES)
    pieces = [(field.offset, first_cut), (first_cut, last_cut), (last_cut, field.end)]
    return [(start, end) for start, end in pieces if start < end]


def _label(field: model.Field, width: int) -> str:
    label = f"{field.name}: {field.spelt_type}"
    if field.size > ROW_BYTES:
        label += f", bytes {field.offset} to {field.end - 1}"
    return label if len(label) * _CHARACTER_WIDTH <= width - _PADDING else field.name
