"""The conformance program, which holds a running kernel against the spec."""

from r2gen import model
from r2gen.backends import c_text, cpp_types, trap
from r2gen.backends.templating import fill

# Two canaries and alignment; see `Trial` in the template.
_BUFFER_OVERHEAD = 2 * 4096 + 16


def render(abi: model.Abi) -> dict[str, str]:
    recipes = [(call, _recipe(call, abi.convention)) for call in abi.calls if call.is_implemented]
    arena_size = max(1, *map(_arena_size, abi.calls))
    return {
        f"abicheck/{name}": fill(f"abicheck/{name}", abi, recipes=recipes, arena_size=arena_size)
        for name in ("abicheck.cpp", "cpu.hpp", "recipes.hpp", "trial.hpp")
    }


def _arena_size(call: model.Call) -> int:
    if not call.trial or call.trial.only_bad_pointers:
        return 0
    sizes = [request.type.size for request in call.requests]
    for name, parameter in call.parameters.items():
        if isinstance(parameter, model.String):
            sizes.append(len(str(call.trial.values[name]).encode()) + 1)
        elif isinstance(parameter, model.Pointer):
            sizes.append((call.trial.count_of(parameter) or 0) * parameter.type.size)
    return sum(size + _BUFFER_OVERHEAD for size in sizes)


def _recipe(call: model.Call, convention: model.Convention) -> list[str]:
    """Statements that set the call's memory up and return its registers."""
    if not call.trial:
        return []
    trial = call.trial
    if trial.only_bad_pointers:
        return [_returning(trap.registers(call, convention, _harmless_word))]
    body = []
    for request in call.requests:
        fields = f"{request.name}_fields_"
        body.append(f"abi::{request.type.name} {fields}{{}};")
        body += [f"{fields}.{p.name} = {_value(p, call, trial)};" for p in request.carries]

    def word(parameter: model.Parameter) -> str:
        if isinstance(parameter, model.Request):
            return f'trial_.request("{parameter.name}", {parameter.name}_fields_)'
        value = _value(parameter, call, trial)
        return f"static_cast<Word>({value})" if isinstance(parameter, model.Value) else value

    return [*body, _returning(trap.registers(call, convention, word))]


def _returning(registers: list[str]) -> str:
    return f"return Arguments{{{', '.join(registers)}}};"


def _harmless_word(parameter: model.Parameter) -> str:
    """A value is valid and, if it may be a count, not 0, so that only the pointer can be the cause."""
    if not isinstance(parameter, model.Value):
        return "bad_pointer"
    return f"static_cast<Word>({c_text.literal(min(max(parameter.low, 1), parameter.high))})"


def _value(parameter: model.Carried, call: model.Call, trial: model.Trial) -> str:
    name = f'"{parameter.name}"'
    if isinstance(parameter, model.Value):
        number = c_text.literal(int(trial.values[parameter.name]))
        is_enum_field = isinstance(parameter.type, model.Enum) and isinstance(parameter.place, model.InField)
        return f"abi::{cpp_types.spell(parameter.type)}{{{number}}}" if is_enum_field else number
    if isinstance(parameter, model.String):
        return f"trial_.string({name}, {c_text.string(str(trial.values[parameter.name]))})"
    element = _element_size(parameter.type)
    size = f"{trial.count_of(parameter)} * {element}"
    if parameter.direction != "out":
        return f"trial_.input({name}, {size}, Writes::{'some' if parameter.is_written else 'nothing'})"
    returns = call.returns
    if returns.buffer is parameter and returns.kind != "until_zero":
        return f"trial_.output({name}, {size}, Writes::counted, {element if returns.kind == 'count' else 1})"
    is_partial = parameter.is_zeroed or parameter.is_optional
    return f"trial_.output({name}, {size}, Writes::{'some' if is_partial else 'all'})"


def _element_size(kind: model.Type) -> str:
    if not (isinstance(kind, model.Struct) and kind.has_grown):
        return str(kind.size)
    oldest, *newer = kind.sizes.items()
    choices = "".join(f"abi::level() >= {level} ? {size}U : " for level, size in reversed(newer))
    return f"({choices}{oldest[1]}U)"
