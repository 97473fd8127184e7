"""Plans the typed C++ wrapper of one call: parameters, checks, the trap, and the decoding of its result."""

from dataclasses import dataclass

from r2gen import model, naming
from r2gen.backends import cpp_types
from r2gen.backends.c_text import declaration, hexadecimal, literal


@dataclass(frozen=True)
class Signature:
    result: str
    name: str
    parameters: list[tuple[str, str]]
    """The type of each, and its name with any default."""

    def declare(self, prefix: str, suffix: str, attribute: str = "") -> str:
        parameters = [f"{attribute}{kind} {name}" for kind, name in self.parameters]
        return declaration(f"{prefix}{self.result} {self.name}", parameters, suffix)

    def __str__(self) -> str:
        return f"{self.result}({', '.join(map(' '.join, self.parameters))})"


@dataclass(frozen=True)
class Wrapper:
    doc: list[str]
    head: str
    body: list[str]


def plan(call: model.Call, convention: model.Convention) -> Wrapper:
    planner = _Planner(call, convention)
    declared = planner.signature()
    prefix = (
        "[[nodiscard]] "
        if declared.result != "void"
        else "[[noreturn]] "
        if call.returns.kind == "never"
        else ""
    )
    head = declared.declare(
        f"{prefix}inline ", " noexcept {", "" if call.is_implemented else "[[maybe_unused]] "
    )
    return Wrapper(_doc(call), head, planner.body)


def signature(call: model.Call, convention: model.Convention) -> Signature:
    return _Planner(call, convention).signature()


def asks_another_call(call: model.Call) -> bool:
    extents = [p.extent for p in call.parameters.values() if isinstance(p, model.Pointer)]
    return any(isinstance(extent, model.Product) and extent.queries for extent in extents)


class _Planner:
    """The wrapper's own variables end in an underscore, which no name in a spec can."""

    def __init__(self, call: model.Call, convention: model.Convention) -> None:
        self._call = call
        self._convention = convention
        self.body: list[str] = []
        self._can_fail = False
        self._asked: set[str] = set()
        self._write_body()

    def signature(self) -> Signature:
        result = f"Result<{self._value_type()}>" if self._can_fail else self._value_type()
        result = "Error" if self._call.returns.kind == "only_on_error" else result
        return Signature(result, self._call.wrapper_name, _parameters(self._call))

    def _write_body(self) -> None:
        call = self._call
        missing = f"Error::{self._convention.missing_call.name}"
        if not call.is_implemented:
            self._can_fail = True
            self.body.append(f"return {self._failure(missing)};")
            return
        if call.requires:
            self._refuse(f"!abi::{naming.feature_test(call.requires)}()", missing)
        for parameter in call.parameters.values():
            self._prepare(parameter)
        for parameter in call.parameters.values():
            self._verify(parameter)
        for request in call.requests:
            self.body.append(f"{request.type.name} {request.name}{{}};")
            self.body += [
                f"{request.name}.{field.name} = {self._field_value(field)};" for field in request.carries
            ]
        if call.returns.buffer and call.returns.buffer.is_measured:
            self._trap_measured(call.returns.buffer)
        else:
            self._trap({})
            self._return_value()

    def _failure(self, error: str) -> str:
        return error if self._call.returns.kind == "only_on_error" else f"std::unexpected({error})"

    def _refuse(self, condition: str, error: str) -> None:
        self._can_fail = True
        self.body.append(f"if ({condition}) return {self._failure(error)};")

    def _prepare(self, parameter: model.Carried) -> None:
        if isinstance(parameter, model.Pointer):
            self._prepare_pointer(parameter)
        elif isinstance(parameter, model.String):
            self._refuse(_if_present(parameter, f"size() > {parameter.max}"), "Error::string_too_long")
            self._refuse(_if_present(parameter, "has_nul()"), "Error::embedded_nul")
        elif not parameter.length_of:
            value = parameter.name
            value = f"std::to_underlying({value})" if isinstance(parameter.type, model.Enum) else value
            limits = [f"{value} < {literal(parameter.low)}"] if parameter.low > parameter.type.low else []
            limits += [f"{value} > {literal(parameter.high)}"] if parameter.high < parameter.type.high else []
            if limits:
                self._refuse(" || ".join(limits), "Error::out_of_range")

    def _prepare_pointer(self, pointer: model.Pointer) -> None:
        name, too_small = pointer.name, "Error::buffer_too_small"
        match pointer.extent:
            case model.Single():
                if pointer is self._call.output:
                    self.body.append(f"{cpp_types.spell(pointer.type)} {name}{{}};")
                elif pointer.is_zeroed or _may_be_filled_in_part(pointer):
                    self.body.append(f"{name} = {{}};")
                return
            case model.FixedCount() | model.Unknown() if _least(pointer):
                self._refuse(_if_present(pointer, "is_short()"), too_small)
            case model.Length(argument):
                self._prepare_length(pointer, self._call.value(argument))
            case model.Product() as product:
                self._refuse(f"{name}.size() < {self._product(product)}", too_small)
            case model.Framed() as framed:
                self._prepare_framed(name, framed)
        if pointer.stops_at_nul:
            self._refuse(f"{name}.contains('\\0')", "Error::embedded_nul")
        if pointer.is_zeroed or (
            self._call.returns.kind == "until_zero" and self._call.returns.buffer is pointer
        ):
            self.body.append(f"detail::zero({name}.first({self._count(pointer)}));")

    def _prepare_length(self, buffer: model.Pointer, length: model.Value) -> None:
        size = f"{buffer.name}.size()"
        if length.low:
            self._refuse(f"{size} < {literal(length.low)}", "Error::buffer_too_small")
        if length.high < model.ALL_ONES and buffer.direction == "out":
            size = f"detail::at_most({size}, {literal(length.high)})"
        elif length.high < model.ALL_ONES:
            self._refuse(f"{size} > {literal(length.high)}", "Error::out_of_range")
        self.body.append(f"const std::size_t {length.name} = {size};")

    def _product(self, product: model.Product) -> str:
        for query in product.queries:
            if query.call not in self._asked:
                self._asked.add(query.call)
                self.body.append(f"const auto asked_{query.call}_ = abi::{query.call}();")
                self._refuse(f"!asked_{query.call}_", f"asked_{query.call}_.error()")
        return _product_of(product)

    def _prepare_framed(self, name: str, framed: model.Framed) -> None:
        def peek(at: model.Peek) -> str:
            return f"detail::peek<{cpp_types.spell(at.type)}>({name}, {at.offset})"

        peeks = [at for case in framed.cases for at in (case.tag, case.length) if at]
        if header := max((at.offset + at.type.size for at in peeks), default=0):
            self._refuse(f"{name}.size() < {header}", "Error::buffer_too_small")
        size = f"size_of_{name}_"
        self.body.append(f"std::size_t {size} = 0;")
        # In reverse, so that the first case that applies has the last word.
        for case in reversed(framed.cases):
            terms = [peek(case.length)] if case.length else []
            assignment = f"{size} = {' + '.join(terms + [str(case.plus)] * (case.plus > 0))};"
            condition = f"if ({peek(case.tag)} == {case.tag_value:#06x}) " if case.tag else ""
            self.body.append(condition + assignment)
        self._refuse(
            f"{size} == 0" + (f" || {size} > {framed.max}" if framed.max else ""), "Error::out_of_range"
        )
        self._refuse(f"{name}.size() < {size}", "Error::buffer_too_small")

    def _count(self, pointer: model.Pointer) -> str:
        """The elements that the kernel may access, once the checks have passed."""
        match pointer.extent:
            case model.Product() as product:
                return _product_of(product)
            case model.Framed():
                return f"size_of_{pointer.name}_"
            case model.Unknown():
                return f"{pointer.name}.size()"
        return str(pointer.extent)

    def _verify(self, parameter: model.Carried) -> None:
        if isinstance(parameter, model.Value) or not parameter.is_verified:
            return
        if isinstance(parameter, model.String):
            size = f"{parameter.name}{'->' if parameter.is_optional else '.'}size() + 1"
        else:
            size = self._count(parameter) + (f" * {parameter.type.size}" if parameter.type.size > 1 else "")
        refused = f"!abi::accepts({_address(parameter)}, {size})"
        refused = f"{parameter.name} && {refused}" if parameter.is_optional else refused
        self._refuse(refused, f"Error::{self._convention.bad_pointer.name}")

    def _field_value(self, parameter: model.Carried) -> str:
        if not isinstance(parameter, model.Value) or parameter.type.name == "address":
            return _word(parameter)
        if parameter.length_of and parameter.type.size < 8:
            return f"static_cast<{cpp_types.spell(parameter.type)}>({parameter.name})"
        return parameter.name

    def _trap(self, substitutes: dict[str, str]) -> None:
        call, returns = self._call, self._call.returns
        registers: list[list[str]] = [[] for _ in self._convention.arguments]
        for argument in call.arguments:
            assert isinstance(argument.place, model.InRegister)
            shift = argument.place.shift
            if not isinstance(argument, model.Fixed):
                word = substitutes.get(argument.name) or _word(argument)
                registers[argument.place.index].append(f"{word} << {shift}" if shift else word)
            elif argument.value:
                registers[argument.place.index].append(literal(argument.value << shift))
        while registers and not registers[-1]:
            registers.pop()
        operands = [f"raw::number::{call.name}", *(" | ".join(terms) or "0" for terms in registers)]
        keeps_result = returns.kind not in ("nothing", "never")
        head = "const Word result_ = raw::trap" if keeps_result else "raw::trap"
        self.body += [line[4:] for line in declaration(head, operands, ";", indent=4).split("\n")]
        if returns.failure is not None:
            self._refuse(f"result_ == {literal(returns.failure)}", "Error::failed")
        if condition := self._error_condition(substitutes):
            self._refuse(condition, "abi::error_of(result_)")

    def _error_condition(self, substitutes: dict[str, str]) -> str | None:
        returns = self._call.returns
        if returns.kind in ("nothing", "never", "only_on_error"):
            return None
        if returns.buffer and returns.kind != "until_zero":
            count, size = self._count(returns.buffer), returns.buffer.type.size
            count = substitutes.get(count, count)
            if returns.kind == "count" or size == 1:
                return f"result_ > {count}"
            return f"result_ > {count} * {size} || result_ % {size} != 0"
        highest = returns.valid.stop - 1
        if returns.valid.start == highest:
            return f"result_ != {literal(highest)}"
        return f"result_ > {literal(highest)}" if highest < model.ALL_ONES else None

    def _trap_measured(self, buffer: model.Pointer) -> None:
        assert isinstance(buffer.type, model.Struct)
        count = self._count(buffer)
        outer, self.body = self.body, []
        self._trap({buffer.name: "raw::word(records_)", count: "count_"})
        sizes = ", ".join(map(str, buffer.type.sizes.values()))
        self.body = [
            *outer,
            "const auto call_ = [&](void* records_, std::size_t count_) -> Result<std::size_t> {",
            *(f"    {line}" for line in [*self.body, "return result_;"]),
            "};",
            f"return detail::read_records<{sizes}>({buffer.name}.first({count}), call_);",
        ]

    def _value_type(self) -> str:
        returns = self._call.returns
        if self._call.output:
            return cpp_types.spell(self._call.output.type)
        if returns.buffer:
            if not returns.buffer.is_written:
                return "std::size_t"
            return (
                "std::string_view" if returns.buffer.type.name == "char" else cpp_types.view(returns.buffer)
            )
        if returns.type:
            return "void*" if returns.type.name == "address" else cpp_types.spell(returns.type)
        return "bool" if returns.kind == "bool" else "void"

    def _return_value(self) -> None:
        for pointer in self._call.parameters.values():
            if isinstance(pointer, model.Pointer) and pointer.untouched:
                self._refuse(f"detail::is_zero({pointer.name})", f"Error::{pointer.untouched}")
        if self._call.returns.kind == "never":
            self.body.append("__builtin_trap();")
        elif value := self._value():
            self.body.append(f"return {value};")

    def _value(self) -> str | None:
        returns, spelt = self._call.returns, self._value_type()
        if self._call.output:
            return self._call.output.name
        if buffer := returns.buffer:
            count = (
                f"result_ / {buffer.type.size}"
                if returns.kind == "bytes" and buffer.type.size > 1
                else "result_"
            )
            if returns.kind == "until_zero":
                count = f"detail::count_until_zero({buffer.name}.first({self._count(buffer)}))"
            return f"{spelt}({buffer.name}.data(), {count})" if buffer.is_written else count
        if returns.type:
            casts = {"void*": "reinterpret_cast<void*>(result_)", "std::uint64_t": "result_"}
            return casts.get(spelt, f"static_cast<{spelt}>(result_)")
        if returns.kind == "bool":
            return f"result_ == {0 if returns.is_inverted else 1}"
        if returns.kind == "only_on_error":
            return "abi::error_of(result_)"
        return "{}" if self._can_fail else None


def _parameters(call: model.Call) -> list[tuple[str, str]]:
    parameters = []
    is_trailing = True
    for name, parameter in reversed(call.parameters.items()):
        if parameter is call.output or (isinstance(parameter, model.Value) and parameter.length_of):
            continue
        is_trailing = is_trailing and not isinstance(parameter, model.Value) and parameter.is_optional
        parameters.append((_parameter_type(parameter), f"{name} = {{}}" if is_trailing else name))
    return parameters[::-1]


def _least(pointer: model.Pointer) -> int:
    """The elements that a buffer needs whatever the other arguments are."""
    extent = pointer.extent
    return (
        extent.count
        if isinstance(extent, model.FixedCount)
        else extent.min
        if isinstance(extent, model.Unknown)
        else 0
    )


def _may_be_filled_in_part(pointer: model.Pointer) -> bool:
    """An older kernel leaves the appended fields alone, and they are documented as zero then."""
    has_grown = isinstance(pointer.type, model.Struct) and pointer.type.has_grown
    return has_grown and pointer.direction == "out" and not pointer.is_optional


def _is_value_by_address(pointer: model.Pointer) -> bool:
    return not (pointer.is_written or pointer.is_retained or isinstance(pointer.type, model.Struct))


def _parameter_type(parameter: model.Carried) -> str:
    if isinstance(parameter, model.Value):
        return cpp_types.spell(parameter.type)
    if isinstance(parameter, model.String):
        spelt = "CStr"
    elif not isinstance(parameter.extent, model.Single):
        least = _least(parameter)
        spelt = f"AtLeast<{cpp_types.element(parameter)}, {least}>" if least else cpp_types.view(parameter)
    elif parameter.is_optional:
        return f"{cpp_types.element(parameter)}*"
    else:
        return (
            cpp_types.spell(parameter.type)
            if _is_value_by_address(parameter)
            else f"{cpp_types.element(parameter)}&"
        )
    return f"std::optional<{spelt}>" if parameter.is_optional else spelt


def _if_present(address: model.String | model.Pointer, test: str) -> str:
    return f"{address.name} && {address.name}->{test}" if address.is_optional else f"{address.name}.{test}"


def _address(parameter: model.String | model.Pointer | model.Request) -> str:
    name = parameter.name
    if isinstance(parameter, model.Request):
        return f"&{name}"
    if isinstance(parameter, model.Pointer) and isinstance(parameter.extent, model.Single):
        return name if parameter.is_optional else f"&{name}"
    return f"{name} ? {name}->data() : nullptr" if parameter.is_optional else f"{name}.data()"


def _word(parameter: model.Parameter) -> str:
    return f"raw::word({parameter.name if isinstance(parameter, model.Value) else _address(parameter)})"


def _product_of(product: model.Product) -> str:
    terms = [*product.arguments, *(f"asked_{query.call}_->{query.field}" for query in product.queries)]
    return f"detail::product({', '.join(terms + [str(product.factor)] * (product.factor != 1))})"


def _doc(call: model.Call) -> list[str]:
    lines = [call.doc]
    if call.unsafe:
        lines += ["", f"Unsafe: {call.unsafe}"]
    details = [f"- `{name}`: {parameter.doc}" for name, parameter in call.parameters.items() if parameter.doc]
    details += [f"- {note}" for note in call.notes]
    details += [f"- Error `{error.name}`: {cause}" for error, cause in call.errors.items()]
    since = f", since level {call.since}" if call.is_implemented else ""
    return [*lines, *([""] if details else []), *details, "", f"Call {hexadecimal(call.number)}{since}."]
