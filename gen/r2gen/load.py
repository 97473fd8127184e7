"""Loads a spec file into the model, or fails with every error in it."""

from pathlib import Path

from r2gen import model
from r2gen.diagnostics import Location, Report, UserError
from r2gen.frontend import syntax, yaml_tree
from r2gen.frontend.scalars import Number
from r2gen.frontend.shapes import INVALID, shape_of
from r2gen.resolve import resolve

MAX_FILE_SIZE = 16 << 20


def load(path: Path) -> model.Abi:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_SIZE + 1)
    if len(data) > MAX_FILE_SIZE:
        raise UserError(f"{path}: error: the spec is larger than the limit of {MAX_FILE_SIZE >> 20} MiB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}:{line}: error: the spec is not UTF-8; save it with that encoding") from None
    return load_text(text, str(path))


def load_text(text: str, file_name: str) -> model.Abi:
    report = Report(file_name, text)
    root = yaml_tree.read(text, report)
    _check_format(root, report)
    spec = shape_of(syntax.Spec).bind(root, Location(root.at.line, root.at.column), report)
    abi = None if spec is INVALID else resolve(spec, report)
    if abi is None or report.error_count:
        raise report.failure()
    return abi


def _check_format(root: yaml_tree.Node, report: Report) -> None:
    """Comes first, because another format's keys would bury this error under many."""
    if not isinstance(root, yaml_tree.Mapping) or "format" not in root.entries:
        return
    key, value = root.entries["format"]
    version = shape_of(Number).bind(value, key.at, report)
    if version is not INVALID and version != syntax.FORMAT_VERSION:
        report.error(value.at, f"this r2gen reads format {syntax.FORMAT_VERSION}, not format {version}")
        raise report.failure()
