"""Plans the typed C++ wrapper of one call: its checks, the trap, and the decoding of its result."""

from dataclasses import dataclass

from r2gen import model, naming
from r2gen.backends import cpp_signature, cpp_types, trap
from r2gen.backends.c_text import COLUMNS, declaration, hexadecimal, literal

_INDENT = "    "


@dataclass(frozen=True)
class Wrapper:
    signature: cpp_signature.Signature
    doc: list[str]
    head: str
    body: list[str]


def plan(call: model.Call, convention: model.Convention) -> Wrapper:
    body = _Body(call, convention)
    signature = cpp_signature.signature(call, can_fail=body.can_fail)
    if signature.result != "void":
        prefix = "[[nodiscard]] inline "
    else:
        prefix = "[[noreturn]] inline " if call.returns.kind == "never" else "inline "
    head = signature.declare(prefix, " noexcept {", "" if call.is_implemented else "[[maybe_unused]] ")
    return Wrapper(signature, _doc(call), head, body.lines)


def asks_another_call(call: model.Call) -> bool:
    extents = [p.extent for p in call.parameters.values() if isinstance(p, model.Pointer)]
    return any(isinstance(extent, model.Product) and extent.queries for extent in extents)


class _Body:
    def __init__(self, call: model.Call, convention: model.Convention) -> None:
        self.lines: list[str] = []
        self.can_fail = False
        self._call = call
        self._convention = convention
        self._taken = {*call.parameters, *(request.name for request in call.requests)}
        self._answers: dict[str, str] = {}
        """The variable for each other call that a count asks."""
        self._frame_sizes: dict[str, str] = {}
        self._write()

    def _local(self, name: str) -> str:
        """A variable's name that hides no other."""
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def _function(self, name: str) -> str:
        return f"abi::{name}" if name in self._taken else name

    def _write(self) -> None:
        call = self._call
        missing = f"Error::{self._convention.missing_call.name}"
        if not call.is_implemented:
            self.can_fail = True
            self.lines.append(f"return {self._failure(missing)};")
            return
        if call.requires:
            self._refuse(f"!{self._function(naming.feature_test(call.requires))}()", missing)
        for parameter in call.parameters.values():
            self._prepare(parameter)
        for parameter in call.parameters.values():
            self._verify(parameter)
        for request in call.requests:
            self.lines.append(f"{request.type.name} {request.name}{{}};")
            self.lines += [f"{request.name}.{field.name} = {_stored(field)};" for field in request.carries]
        if call.returns.buffer and call.returns.buffer.is_measured:
            self._read_records(call.returns.buffer)
        else:
            self._trap_and_return()

    def _failure(self, error: str) -> str:
        return error if self._call.returns.kind == "only_on_error" else f"std::unexpected({error})"

    def _refuse(self, condition: str, error: str) -> None:
        self.can_fail = True
        test, leave = f"if ({condition})", f"return {self._failure(error)};"
        if len(f"{_INDENT}{test} {leave}") <= COLUMNS:
            self.lines.append(f"{test} {leave}")
        else:
            self.lines += [f"{test} {{", _INDENT + leave, "}"]

    def _prepare(self, parameter: model.Carried) -> None:
        if isinstance(parameter, model.Pointer):
            self._prepare_pointer(parameter)
        elif isinstance(parameter, model.String):
            self._refuse(_if_present(parameter, f"size() > {parameter.max}"), "Error::string_too_long")
            self._refuse(_if_present(parameter, "has_nul()"), "Error::embedded_nul")
        elif not parameter.length_of and (limits := _outside_range(parameter)):
            self._refuse(limits, "Error::out_of_range")

    def _prepare_pointer(self, pointer: model.Pointer) -> None:
        name, returns, too_small = pointer.name, self._call.returns, "Error::buffer_too_small"
        match pointer.extent:
            case model.Single():
                if pointer is self._call.output:
                    self.lines.append(f"{cpp_types.spell(pointer.type)} {name}{{}};")
                elif pointer.is_zeroed or _may_be_filled_in_part(pointer):
                    self.lines.append(
                        f"if ({name}) *{name} = {{}};" if pointer.is_optional else f"{name} = {{}};"
                    )
                return
            case model.FixedCount() | model.Unknown() if model.least_count(pointer.extent):
                self._refuse(_if_present(pointer, "is_short()"), too_small)
            case model.Length(argument):
                self._prepare_length(pointer, self._call.value(argument))
            case model.Product(_, queries):
                for query in queries:
                    self._ask(query.call)
                self._refuse(f"{name}.size() < {self._count(pointer)}", too_small)
            case model.Framed() as framed:
                self._prepare_framed(name, framed)
        if pointer.stops_at_nul:
            self._refuse(f"{name}.contains('\\0')", "Error::embedded_nul")
        if pointer.is_zeroed or (returns.kind == "until_zero" and returns.buffer is pointer):
            self.lines.append(f"detail::zero({name}.first({self._count(pointer)}));")

    def _prepare_length(self, buffer: model.Pointer, length: model.Value) -> None:
        size = f"{buffer.name}.size()"
        if length.low:
            is_short = f"{buffer.name}.empty()" if length.low == 1 else f"{size} < {literal(length.low)}"
            self._refuse(is_short, "Error::buffer_too_small")
        if length.high < model.ALL_ONES and buffer.direction == "out":
            size = f"detail::at_most({size}, {literal(length.high)})"
        elif length.high < model.ALL_ONES:
            self._refuse(f"{size} > {literal(length.high)}", "Error::out_of_range")
        self.lines.append(f"const std::size_t {length.name} = {size};")

    def _ask(self, call: str) -> None:
        if call not in self._answers:
            answer = self._answers[call] = self._local(call)
            self.lines.append(f"const auto {answer} = abi::{call}();")
            self._refuse(f"!{answer}", f"{answer}.error()")

    def _prepare_framed(self, name: str, framed: model.Framed) -> None:
        def peek(at: model.Peek) -> str:
            return f"detail::peek<{cpp_types.spell(at.type)}>({name}, {at.offset})"

        def length(case: model.Framing) -> str:
            return " + ".join(str(term) for term in (case.length and peek(case.length), case.plus) if term)

        peeks = [at for case in framed.cases for at in (case.tag, case.length) if at]
        if header := max((at.offset + at.type.size for at in peeks), default=0):
            self._refuse(f"{name}.size() < {header}", "Error::buffer_too_small")
        size = self._frame_sizes[name] = self._local(f"{name}_size")
        if framed.cases[0].tag:
            self.lines.append(f"std::size_t {size} = 0;")
            for index, case in enumerate(framed.cases):
                test = f"if ({peek(case.tag)} == {case.tag_value:#06x}) " if case.tag else ""
                self.lines += [f"{'} else ' if index else ''}{test}{{", f"{_INDENT}{size} = {length(case)};"]
            self.lines.append("}")
        else:
            self.lines.append(f"const std::size_t {size} = {length(framed.cases[0])};")
        too_long = f" || {size} > {framed.max}" if framed.max else ""
        self._refuse(f"{size} == 0{too_long}", "Error::out_of_range")
        self._refuse(f"{name}.size() < {size}", "Error::buffer_too_small")

    def _count(self, pointer: model.Pointer) -> str:
        """The elements that the kernel may access, once the checks have passed."""
        match pointer.extent:
            case model.Product(arguments, queries, factor):
                terms = [*arguments, *(f"{self._answers[query.call]}->{query.field}" for query in queries)]
                return f"detail::product({', '.join(terms + [str(factor)] * (factor != 1))})"
            case model.Framed():
                return self._frame_sizes[pointer.name]
            case model.Unknown():
                return f"{pointer.name}.size()"
        return str(pointer.extent)

    def _verify(self, parameter: model.Carried) -> None:
        if isinstance(parameter, model.Value) or not parameter.is_verified:
            return
        if isinstance(parameter, model.String):
            size = _member(parameter, "size() + 1")
        else:
            size = self._count(parameter) + (f" * {parameter.type.size}" if parameter.type.size > 1 else "")
        refused = f"!{self._function('accepts')}({_address(parameter)}, {size})"
        refused = f"{parameter.name} && {refused}" if parameter.is_optional else refused
        self._refuse(refused, f"Error::{self._convention.bad_pointer.name}")

    def _trap(self, before: str, after: str, substitutes: dict[str, str] | None = None) -> None:
        def word(argument: model.Parameter) -> str:
            return (substitutes or {}).get(argument.name) or _word(argument)

        registers = trap.registers(self._call, self._convention, word)
        while registers and registers[-1] == "0":
            registers.pop()
        operands = [f"raw::number::{self._call.name}", *registers]
        statement = declaration(f"{before}raw::trap", operands, after, indent=len(_INDENT))
        self.lines += [line.removeprefix(_INDENT) for line in statement.split("\n")]

    def _trap_and_return(self) -> None:
        call, returns = self._call, self._call.returns
        untouched = [p for p in call.parameters.values() if isinstance(p, model.Pointer) and p.untouched]
        result = self._local("result")
        if returns.kind == "only_on_error":
            self._trap(f"return {self._function('error_of')}(", ");")
            return
        if returns.kind == "status" and not (call.output or untouched):
            self.can_fail = True
            self._trap("return detail::status(", ");")
            return
        if returns.kind in ("nothing", "never"):
            self._trap("", ";")
        elif untouched or returns.can_fail or self._value(result) != result:
            self._trap(f"const Word {result} = ", ";")
            self._refuse_errors(result, self._count(returns.buffer) if returns.buffer else "")
        else:
            self._trap("return ", ";")
            return
        for pointer in untouched:
            self._refuse(f"detail::is_zero({pointer.name})", f"Error::{pointer.untouched}")
        if returns.kind == "never":
            self.lines.append("__builtin_trap();")
        elif value := self._value(result):
            self.lines.append(f"return {value};")

    def _refuse_errors(self, result: str, count: str) -> None:
        returns = self._call.returns
        if returns.failure is not None:
            self._refuse(f"{result} == {literal(returns.failure)}", "Error::failed")
        if returns.buffer and returns.kind != "until_zero":
            size = returns.buffer.type.size
            is_error = f"{result} > {count}"
            is_error += f" * {size} || {result} % {size} != 0" if returns.kind == "bytes" and size > 1 else ""
        else:
            is_error = outside_valid(result, returns)
        if is_error:
            self._refuse(is_error, f"{self._function('error_of')}({result})")

    def _read_records(self, buffer: model.Pointer) -> None:
        assert isinstance(buffer.type, model.Struct)
        fill, records, count, result = map(self._local, ("fill", "records", "count", "result"))
        capacity, sizes = self._count(buffer), ", ".join(map(str, buffer.type.sizes.values()))
        outer, self.lines = self.lines, []
        self._trap(f"const Word {result} = ", ";", {buffer.name: f"raw::word({records})", capacity: count})
        self._refuse_errors(result, count)
        self.lines = [
            *outer,
            f"const auto {fill} = [&](void* {records}, std::size_t {count}) -> Result<std::size_t> {{",
            *(_INDENT + line for line in [*self.lines, f"return {result};"]),
            "};",
            f"return detail::read_records<{sizes}>({buffer.name}.first({capacity}), {fill});",
        ]

    def _value(self, result: str) -> str | None:
        returns, spelt = self._call.returns, cpp_signature.value_type(self._call)
        if self._call.output:
            return self._call.output.name
        if buffer := returns.buffer:
            count = result
            if returns.kind == "until_zero":
                count = f"detail::count_until_zero({buffer.name}.first({self._count(buffer)}))"
            elif returns.kind == "bytes" and buffer.type.size > 1:
                count = f"{result} / {buffer.type.size}"
            if spelt == "std::string_view":
                return f"{spelt}({buffer.name}.data(), {count})"
            return f"{buffer.name}.first({count})" if buffer.is_written else count
        if returns.type:
            casts = {"void*": f"reinterpret_cast<void*>({result})", "std::uint64_t": result}
            return casts.get(spelt, f"static_cast<{spelt}>({result})")
        if returns.kind == "bool":
            return f"{result} == {0 if returns.is_inverted else 1}"
        return "{}" if self.can_fail else None


def outside_valid(result: str, returns: model.Returns) -> str:
    """The condition that a raw result is an error code, or nothing if none is."""
    highest = returns.valid.stop - 1
    if returns.valid.start == highest:
        return f"{result} != {literal(highest)}"
    return f"{result} > {literal(highest)}" if highest < model.ALL_ONES else ""


def _outside_range(value: model.Value) -> str:
    number = f"std::to_underlying({value.name})" if isinstance(value.type, model.Enum) else value.name
    limits = []
    if value.low > value.type.low:
        is_only_zero_below = (value.type.low, value.low) == (0, 1)
        limits.append(f"{number} == 0" if is_only_zero_below else f"{number} < {literal(value.low)}")
    if value.high < value.type.high:
        limits.append(f"{number} > {literal(value.high)}")
    return " || ".join(limits)


def _may_be_filled_in_part(pointer: model.Pointer) -> bool:
    """An older kernel leaves the appended fields alone, and they are documented as zero then."""
    return isinstance(pointer.type, model.Struct) and pointer.type.has_grown and pointer.direction == "out"


def _member(address: model.String | model.Pointer, member: str) -> str:
    return f"{address.name}{'->' if address.is_optional else '.'}{member}"


def _if_present(address: model.String | model.Pointer, test: str) -> str:
    return (f"{address.name} && " if address.is_optional else "") + _member(address, test)


def _is_object(address: model.String | model.Pointer) -> bool:
    return isinstance(address, model.Pointer) and isinstance(address.extent, model.Single)


def _address(address: model.String | model.Pointer) -> str:
    """Holds for an optional one only where it is present."""
    if _is_object(address):
        return address.name if address.is_optional else f"&{address.name}"
    return _member(address, "data()")


def _word(parameter: model.Parameter) -> str:
    if isinstance(parameter, model.Value):
        return parameter.name if parameter.type.name == "u64" else f"raw::word({parameter.name})"
    if isinstance(parameter, model.Request):
        return f"raw::word(&{parameter.name})"
    word = f"raw::word({_address(parameter)})"
    return f"{parameter.name} ? {word} : 0" if parameter.is_optional and not _is_object(parameter) else word


def _stored(parameter: model.Carried) -> str:
    """What a request's field is set to."""
    if not isinstance(parameter, model.Value) or parameter.type.name == "address":
        return _word(parameter)
    if parameter.length_of and parameter.type.size < 8:
        return f"static_cast<{cpp_types.spell(parameter.type)}>({parameter.name})"
    return parameter.name


def _doc(call: model.Call) -> list[str]:
    lines = [call.doc]
    if call.unsafe:
        lines += ["", f"Unsafe: {call.unsafe}"]
    details = [f"- `{name}`: {parameter.doc}" for name, parameter in call.parameters.items() if parameter.doc]
    details += [f"- {note}" for note in call.notes]
    details += [f"- Error `{error.name}`: {cause}" for error, cause in call.errors.items()]
    since = f", since level {call.since}" if call.is_implemented else ""
    return [*lines, *([""] if details else []), *details, "", f"Call {hexadecimal(call.number)}{since}."]
