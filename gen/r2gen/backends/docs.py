"""The ABI reference, in Markdown with SVG pictures."""

from collections import defaultdict

from r2gen import model, naming
from r2gen.backends import cpp_wrapper, layout_picture
from r2gen.backends.c_text import hexadecimal, literal
from r2gen.backends.markdown import Markdown
from r2gen.backends.templating import fill

_BASES = {"source": "kernel source", "docs": "docs only", None: ""}
_STATUS = "0, or an error code."


def render(abi: model.Abi) -> dict[str, str]:
    markdown = Markdown(abi)
    words = _Words(abi, markdown)
    files = {
        f"docs/{page}": fill(f"docs/{page}", abi, text=markdown.text, link=markdown.link, words=words)
        for page in ("README.md", "calls.md", "types.md", "availability.md")
    }
    for struct in abi.structs:
        files[f"docs/{words.picture(struct)}"] = fill(
            "docs/layout.svg", abi, picture=layout_picture.draw(struct)
        )
    return files


class _Words:
    """Says the model's facts in Markdown."""

    binding_errors = model.BINDING_ERRORS

    def __init__(self, abi: model.Abi, markdown: Markdown) -> None:
        self._abi = abi
        self._link = markdown.link
        self._text = markdown.text
        self._users: dict[str, dict[str, None]] = defaultdict(dict)
        for call in abi.calls:
            for parameter in [*call.requests, *call.parameters.values()]:
                if not isinstance(parameter, model.String):
                    self._users[parameter.type.name][call.name] = None
        for struct in abi.structs:
            for field in struct.fields:
                self._users[field.type.name][struct.name] = None

    def index(self) -> list[tuple[int, str, str, str]]:
        """The number, selector, name and summary of every call and reservation."""
        rows = [(c.number, self.selector(c), self._link(c.name), self._text(c.doc)) for c in self._abi.calls]
        rows += [(r.number, "", f"`{r.name}`", self._reservation(r)) for r in self._abi.reserved]
        return sorted(rows, key=lambda row: row[0])

    def _reservation(self, reserved: model.Reserved) -> str:
        return f"Reserved: it answers {self._link(reserved.answers.name)}. {self._text(reserved.doc)}"

    def selector(self, call: model.Call) -> str:
        return ", ".join(
            f"{a.place} = {literal(a.value)}" for a in call.arguments if isinstance(a, model.Fixed)
        )

    def basis(self, entry: model.Entry | model.Level) -> str:
        return _BASES[entry.basis]

    def provenance(self, entry: model.Entry) -> str:
        is_absent = isinstance(entry, model.Call) and not entry.is_implemented
        since = "No kernel implements it" if is_absent else f"Since level {entry.since}"
        return f"{since}; {self.basis(entry)}." if entry.basis else f"{since}."

    def users(self, entry: model.Entry) -> str:
        names = self._users.get(entry.name)
        return f" Used by {', '.join(map(self._link, names))}." if names else ""

    def picture(self, struct: model.Struct) -> str:
        return f"layouts/{naming.snake_case(struct.name)}.svg"

    def field_type(self, field: model.Field) -> str:
        return self._link(field.type.name) + (f"\\[{field.count}\\]" if field.count else "")

    def field_notes(self, struct: model.Struct, field: model.Field) -> str:
        forms = {
            "nul": "Text, up to a NUL if there is one.",
            "spaces": "Text, padded with spaces or NULs.",
            "counted": f"Text of `{field.text_length}` bytes.",
        }
        notes = [self._text(field.doc), forms[field.text] if field.text else ""]
        return _sentences([*notes, f"Since level {field.since}." if field.since > struct.since else ""])

    def signature(self, call: model.Call) -> str:
        return cpp_wrapper.plan(call, self._abi.convention).signature.declare("", "")

    def arguments(self, call: model.Call) -> list[tuple[str, str, str, str]]:
        """The place, name, type and meaning of each."""
        rows = []
        for argument in call.arguments:
            if isinstance(argument, model.Fixed):
                rows.append((str(argument.place), "", "", f"Always {literal(argument.value)}."))
                continue
            for parameter in [argument, *(argument.carries if isinstance(argument, model.Request) else ())]:
                kind = "`cstr`" if isinstance(parameter, model.String) else self._link(parameter.type.name)
                meaning = _sentences([*_facts_of(parameter), self._text(parameter.doc)])
                rows.append((str(parameter.place), f"`{parameter.name}`", kind, meaning))
        return rows

    def result(self, returns: model.Returns) -> str:
        buffer = f"`{returns.buffer.name}`" if returns.buffer else ""
        kind = self._link(returns.type.name) if returns.type else ""
        is_bounded = returns.type and returns.valid.stop <= returns.type.high
        meaning = {
            "status": _STATUS,
            "nothing": "Nothing.",
            "never": "The call does not return.",
            "only_on_error": "The call returns only with an error code.",
            "value": f"One {kind}" + (f", at most {literal(returns.valid.stop - 1)}." if is_bounded else "."),
            "bool": "0 for yes, 1 for no." if returns.is_inverted else "1 for yes, 0 for no.",
            "count": f"How many elements of {buffer} were used.",
            "bytes": f"How many bytes of {buffer} were used.",
            "until_zero": f"{_STATUS} {buffer} ends at the first element whose first byte is 0.",
            "magic": f"{hexadecimal(returns.valid.start)}, or an error code.",
        }[returns.kind]
        if returns.failure is None:
            return meaning
        return (
            f"{meaning} {'All ones' if returns.failure == model.ALL_ONES else returns.failure} means failure."
        )

    def probe(self, feature: model.Feature) -> str:
        def step(made: model.Step) -> str:
            registers = ", ".join(
                "its result" if value is None else literal(value) for value in made.registers
            )
            return f"{hexadecimal(made.call.number)} ({registers})"

        missing = self._link(self._abi.convention.missing_call.name)
        answer = f"anything but {missing}" if feature.answers is None else literal(feature.answers)
        before = f"After {step(feature.setup)}, " if feature.setup else ""
        after = f"; then {step(feature.cleanup)}" if feature.cleanup else ""
        return f"{before}{step(feature.probe)} answers {answer}{after}."

    def acceptance(self, region: model.Region) -> str:
        return f"with {self._link(region.requires)}" if region.requires else region.acceptance


def _sentences(parts: list[str]) -> str:
    return " ".join(part for part in parts if part)


def _facts_of(parameter: model.Parameter) -> list[str]:
    if isinstance(parameter, model.Request):
        return ["The address of a request with these fields:"]
    if isinstance(parameter, model.Value):
        is_limited = (parameter.low, parameter.high) != (parameter.type.low, parameter.type.high)
        return [
            f"The length of `{parameter.length_of}`." if parameter.length_of else "",
            f"From {literal(parameter.low)} to {literal(parameter.high)}." if is_limited else "",
        ]
    if isinstance(parameter, model.String):
        facts = [f"At most {parameter.max} bytes and a NUL."]
    else:
        access = {"in": "Read", "out": "Written", "inout": "Read and written"}[parameter.direction]
        count = str(parameter.extent).replace("*", "\u00d7")
        facts = [
            f"{access}, by address."
            if isinstance(parameter.extent, model.Single)
            else f"{access}; count: {count}.",
            "It has to be zeroed first." if parameter.is_zeroed else "",
            "The kernel keeps the pointer." if parameter.is_retained else "",
            "The wrapper measures the record's size first." if parameter.is_measured else "",
            "The kernel stops at a NUL." if parameter.stops_at_nul else "",
        ]
    return [
        *facts,
        "It may be null." if parameter.is_optional else "",
        "" if parameter.is_checked else "Not every kernel checks the pointer.",
    ]
