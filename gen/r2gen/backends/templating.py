"""The Jinja environment that every back end renders with."""

from pathlib import Path

import jinja2

from r2gen import model, naming
from r2gen.backends import c_text
from r2gen.output import MARK

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent.parent / "templates"),
    # The outputs are C, C++, Markdown and SVG. Each back end escapes for its own.
    autoescape=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_ENVIRONMENT.globals.update(mark=MARK, naming=naming)
_ENVIRONMENT.filters.update(
    comment=c_text.comment, string=c_text.string, hex=c_text.hexadecimal, literal=c_text.literal
)


def fill(template: str, abi: model.Abi, **values: object) -> str:
    return _ENVIRONMENT.get_template(f"{template}.j2").render(abi=abi, **values)
