"""The kernel's side in C++: a handler interface, the dispatcher and trace lines."""

from dataclasses import dataclass, field

from r2gen import model
from r2gen.backends import cpp_types
from r2gen.backends.c_text import declaration, literal
from r2gen.backends.templating import fill


@dataclass
class _Handler:
    call: model.Call
    result: str
    condition: str
    parameters: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    description: list[str] = field(default_factory=list)

    def declaration(self, prefix: str, suffix: str) -> str:
        return declaration(f"{prefix}{self.result} {self.call.name}", self.parameters, suffix, indent=4)


def render(abi: model.Abi) -> dict[str, str]:
    handlers = [_plan(call) for call in abi.calls if call.is_implemented]
    families: dict[int, list[_Handler]] = {}
    for handler in handlers:
        families.setdefault(handler.call.number, []).append(handler)
    files = {
        f"kernel/{abi.name}/abi/kernel/{name}.hpp": fill(
            f"kernel/{name}.hpp", abi, handlers=handlers, families=families
        )
        for name in ("handlers", "dispatch", "show", "trace")
    }
    return {**files, f"kernel/{abi.name}/abi/kernel.hpp": fill("kernel/kernel.hpp", abi)}


def _plan(call: model.Call) -> _Handler:
    tests = [_test(pattern, "==") for pattern in call.selector]
    tests += [_test(pattern, "!=") for pattern in sorted(call.yields_to)]
    handler = _Handler(call, _result_type(call.returns), " && ".join(tests))
    refusal = "if (in_.refused()) return call_.refusal;"
    for request in call.requests:
        copy = f'in_.copy<{request.type.name}>("{request.name}", {_raw(request.place)}, true)'
        handler.body += [f"[[maybe_unused]] const auto {request.name} = {copy};", refusal]
    # Values first, since a buffer's size depends on them.
    ordered = sorted(call.parameters.values(), key=lambda parameter: not isinstance(parameter, model.Value))
    handler.body += [f"const auto {parameter.name} = {_decoded(parameter)};" for parameter in ordered]
    if call.addresses:
        handler.body.append(refusal)

    arguments = []
    for name, parameter in call.parameters.items():
        if isinstance(parameter, model.Value) and parameter.length_of:
            buffer = call.parameters[parameter.length_of]
            if isinstance(buffer, model.Pointer) and not _is_left_to_handler(buffer):
                continue
        handler.parameters.append(f"{_parameter_type(parameter)} {name}")
        arguments.append(_passed(parameter))
        handler.description.append(_description(parameter, call.returns))
    handler.body += _invocation(f"handlers_.{call.name}({', '.join(arguments)})", call.returns)
    if handler.result != "void":
        handler.description.append("return {};")
    return handler


def _test(pattern: model.Pattern, comparison: str) -> str:
    register = f"args[{pattern.index}]"
    bits = register if pattern.mask == model.ALL_ONES else f"({register} & {pattern.mask:#x})"
    return f"{bits} {comparison} {literal(pattern.bits)}"


def _result_type(returns: model.Returns) -> str:
    if returns.kind in ("nothing", "never"):
        return "void"
    if returns.kind in ("value", "count", "bytes"):
        return "Result<Word>"
    return "Result<bool>" if returns.kind == "bool" else "Result<void>"


def _invocation(expression: str, returns: model.Returns) -> list[str]:
    if returns.kind in ("nothing", "never"):
        return [f"{expression};", "return 0;"]
    if returns.kind == "only_on_error":
        return [
            f"const auto result_ = {expression};",
            "return result_ ? 0 : call_.result_for(result_.error());",
        ]
    if returns.is_inverted:
        return [
            f"const auto result_ = {expression};",
            "return result_ ? Word{!*result_} : detail::encode(call_, result_);",
        ]
    return [f"return detail::encode(call_, {expression});"]


def _is_left_to_handler(pointer: model.Pointer) -> bool:
    """The dispatcher cannot tell from the registers alone how many bytes, or when, the kernel accesses."""
    extent = pointer.extent
    return (
        pointer.is_retained
        or isinstance(extent, model.Unknown | model.Framed)
        or (isinstance(extent, model.Product) and bool(extent.queries))
        or (isinstance(pointer.type, model.Struct) and pointer.type.has_grown)
        or pointer.is_measured
    )


def _passed(parameter: model.Carried) -> str:
    """Turns the decoder's pointer or span into what the handler takes."""
    name, spelt = parameter.name, _parameter_type(parameter)
    if isinstance(parameter, model.Pointer) and spelt == "std::string_view":
        return f"{{{name}.data(), {name}.size()}}"
    return f"*{name}" if spelt.endswith("&") else name


def _parameter_type(parameter: model.Carried) -> str:
    if isinstance(parameter, model.Value):
        return "UserAddress" if parameter.type.name == "address" else cpp_types.spell(parameter.type)
    if isinstance(parameter, model.String):
        return "std::optional<std::string_view>" if parameter.is_optional else "std::string_view"
    if _is_left_to_handler(parameter):
        return "UserAddress"
    if isinstance(parameter.extent, model.Single):
        return cpp_types.element(parameter) + ("*" if parameter.is_optional else "&")
    return cpp_types.view(parameter)


def _raw(place: model.Place) -> str:
    if isinstance(place, model.InField):
        return f"{place.request}.{place.field.name}"
    register = f"registers_.args[{place.index}]"
    return register if place.width == 64 else f"({register} & {place.mask:#x}) >> {place.shift}"


def _decoded(parameter: model.Carried) -> str:
    raw, spelt = _raw(parameter.place), _parameter_type(parameter)
    if spelt == "UserAddress":
        return f"UserAddress{{{raw}}}"
    if isinstance(parameter, model.Value):
        return f"static_cast<{spelt}>({raw})"
    name, checked = f'"{parameter.name}"', str(parameter.is_checked).lower()
    if isinstance(parameter, model.String):
        decoded, absent = f"in_.string({name}, {raw}, {parameter.max}, {checked})", f"{spelt}()"
    elif isinstance(parameter.extent, model.Single):
        decoded, absent = f"in_.object<{cpp_types.element(parameter)}>({name}, {raw}, {checked})", "nullptr"
    else:
        count = f"abi::detail::product({str(parameter.extent).replace(' * ', ', ')})"
        element = cpp_types.element(parameter)
        decoded, absent = (
            f"in_.array<{element}>({name}, {raw}, {count}, {checked})",
            f"std::span<{element}>()",
        )
    return f"{raw} == 0 ? {absent} : {decoded}" if parameter.is_optional else decoded


def _description(parameter: model.Carried, returns: model.Returns) -> str:
    name = parameter.name
    if (
        not isinstance(parameter, model.Pointer)
        or parameter.direction != "out"
        or _is_left_to_handler(parameter)
    ):
        return f'list_.input("{name}", {name});'
    if returns.buffer is not parameter:
        return f'list_.output("{name}", {name});'
    if returns.kind == "until_zero":
        count = f"abi::detail::count_until_zero({name})"
    else:
        unit = f" / {parameter.type.size}" if returns.kind == "bytes" else ""
        count = f"abi::detail::at_most(list_.result(){unit}, {name}.size())"
    return f'list_.output("{name}", {name}.first({count}));'
