"""Writes the C++ source of the simulator's font from an 8x16 PSF 1 console font.

Usage: font_source.py FONT.psfu.gz OUTPUT.cpp
"""

import gzip
import struct
import sys
from pathlib import Path

HEADER_SIZE = 4
GLYPH_HEIGHT = 16
MODE_512_GLYPHS = 0x01
END_OF_GLYPH = 0xFFFF

# Python's codec reads these positions as control characters; a VGA card draws them.
LOW_GLYPHS = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
CODE_PAGE_437 = LOW_GLYPHS + bytes(range(len(LOW_GLYPHS), 256)).decode("cp437")

SOURCE = """#include "sim/devices/font.hpp"

#include <array>

std::span<const std::uint8_t, {size}> r2run::sim::font() {{
    static constexpr std::array<std::uint8_t, {size}> rows{{{rows}}};
    return rows;
}}
"""


def glyphs_by_character(psf: bytes) -> dict[str, bytes]:
    """Pairs each character of the font's Unicode table with its glyph."""
    count = 512 if psf[2] & MODE_512_GLYPHS else 256
    glyphs = {}
    start = HEADER_SIZE
    for (code,) in struct.iter_unpack("<H", psf[HEADER_SIZE + count * GLYPH_HEIGHT :]):
        if code == END_OF_GLYPH:
            start += GLYPH_HEIGHT
        else:
            glyphs[chr(code)] = psf[start : start + GLYPH_HEIGHT]
    return glyphs


def main(font: Path, output: Path) -> None:
    """Reorders the font to code page 437, with a question mark for what it lacks."""
    glyphs = glyphs_by_character(gzip.decompress(font.read_bytes()))
    rows = b"".join(glyphs.get(character, glyphs["?"]) for character in CODE_PAGE_437)
    output.write_text(SOURCE.format(size=len(rows), rows=", ".join(map(str, rows))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
