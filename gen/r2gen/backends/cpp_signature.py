"""The types that a call's C++ wrapper takes and gives."""

from dataclasses import dataclass

from r2gen import model
from r2gen.backends import cpp_types
from r2gen.backends.c_text import declaration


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


def signature(call: model.Call, *, can_fail: bool) -> Signature:
    result = f"Result<{value_type(call)}>" if can_fail else value_type(call)
    result = "Error" if call.returns.kind == "only_on_error" else result
    return Signature(result, call.wrapper_name, _parameters(call))


def value_type(call: model.Call) -> str:
    """What the wrapper gives on success."""
    returns = call.returns
    if call.output:
        return cpp_types.spell(call.output.type)
    if returns.buffer:
        if not returns.buffer.is_written:
            return "std::size_t"
        return "std::string_view" if returns.buffer.type.name == "char" else cpp_types.view(returns.buffer)
    if returns.type:
        return "void*" if returns.type.name == "address" else cpp_types.spell(returns.type)
    return "bool" if returns.kind == "bool" else "void"


def _parameters(call: model.Call) -> list[tuple[str, str]]:
    parameters = []
    is_trailing = True
    for name, parameter in reversed(call.parameters.items()):
        if parameter is call.output or (isinstance(parameter, model.Value) and parameter.length_of):
            continue
        is_trailing = is_trailing and not isinstance(parameter, model.Value) and parameter.is_optional
        parameters.append((_parameter_type(parameter), f"{name} = {{}}" if is_trailing else name))
    return parameters[::-1]


def _parameter_type(parameter: model.Carried) -> str:
    if isinstance(parameter, model.Value):
        return cpp_types.spell(parameter.type)
    if isinstance(parameter, model.String):
        spelt = "CStr"
    elif isinstance(parameter.extent, model.Single):
        return _object_type(parameter)
    elif least := model.least_count(parameter.extent):
        spelt = f"AtLeast<{cpp_types.element(parameter)}, {least}>"
    else:
        spelt = cpp_types.view(parameter)
    return f"std::optional<{spelt}>" if parameter.is_optional else spelt


def _object_type(pointer: model.Pointer) -> str:
    if pointer.is_optional:
        return f"{cpp_types.element(pointer)}*"
    if pointer.is_written or pointer.is_retained or isinstance(pointer.type, model.Struct):
        return f"{cpp_types.element(pointer)}&"
    return cpp_types.spell(pointer.type)
