"""Puts text from the spec into Markdown. Only `code` keeps its meaning, and links to what it names."""

import re

from r2gen import model

_CODE = re.compile(r"`([^`\n]+)`")
# Inside a word an underscore is plain text, and the reference is full of those.
_SPECIAL = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_STARTS_BLOCK = re.compile(r"^(\d*)([-+=.)])")


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


class Markdown:
    def __init__(self, abi: model.Abi) -> None:
        self._targets = {
            **{error.name: "README.md#errors" for error in [*abi.errors, *model.BINDING_ERRORS]},
            **{feature.name: "availability.md#features" for feature in abi.features},
            **{constant.name: "types.md#constants" for constant in abi.constants},
            **{entry.name: f"types.md#{entry.name.lower()}" for entry in [*abi.enums, *abi.structs]},
            **{call.name: f"calls.md#{call.name}" for call in abi.calls},
        }

    def link(self, name: str) -> str:
        """Code, linked if the spec defines the name."""
        if "|" in name or "\\" in name:
            # Backticks cannot hold these the same way inside a table and outside one.
            return f"<code>{_escape(name)}</code>"
        return f"[`{name}`]({self._targets[name]})" if name in self._targets else f"`{name}`"

    def text(self, text: str) -> str:
        """One line, fit for a paragraph, a list item or a table cell."""
        parts = _CODE.split(text)
        line = "".join(self.link(part) if index % 2 else _escape(part) for index, part in enumerate(parts))
        # An exclamation mark before a link would make it an image.
        return _STARTS_BLOCK.sub(r"\1\\\2", line).replace("![`", "\\![`").replace("\n", "<br><br>")
