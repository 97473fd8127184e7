"""The C11 binding: the same layouts and assertions, and unchecked functions that only fill the registers."""

from dataclasses import dataclass

from r2gen import model, naming
from r2gen.backends import trap
from r2gen.backends.c_text import declaration, integer_type
from r2gen.backends.cpp import layout_checks
from r2gen.backends.templating import fill

_NOT_INTEGERS = {"byte": "unsigned char", "char": "char", "address": "const void*"}


@dataclass(frozen=True)
class _Function:
    doc: str
    head: str
    statement: str


class _Speller:
    def __init__(self, abi: model.Abi) -> None:
        self._abi = abi

    def constant(self, *parts: str) -> str:
        return naming.c_constant(self._abi.name, *parts)

    def type(self, kind: model.Type) -> str:
        if isinstance(kind, model.Struct):
            return f"struct {self._abi.name}_{naming.snake_case(kind.name)}"
        # A C11 enum is as wide as an int, so a field has the enum's underlying type.
        primitive = kind.base if isinstance(kind, model.Enum) else kind
        return _NOT_INTEGERS.get(primitive.kind) or integer_type(primitive)

    def member(self, field: model.Field) -> str:
        spelt = "char" if field.text else self.type(field.type)
        return f"{spelt} {field.name}" + (f"[{field.count}]" if field.count else "")

    def function(self, call: model.Call) -> _Function:
        parameters = [self._parameter(p) for p in call.arguments if not isinstance(p, model.Fixed)]
        registers = trap.registers(call, self._abi.convention, lambda p: f"(uint64_t){p.name}")
        operands = [self.constant("nr", call.name), *registers]
        prefix = self._abi.name
        return _Function(
            doc=call.doc + (f"\nUnsafe: {call.unsafe}" if call.unsafe else ""),
            head=declaration(
                f"static inline uint64_t {prefix}_sys_{call.wrapper_name}", parameters or ["void"], " {"
            ),
            statement=declaration(f"return {prefix}_syscall", operands, ";", indent=4),
        )

    def _parameter(self, parameter: model.Parameter) -> str:
        name = parameter.name
        if isinstance(parameter, model.String):
            return f"const char* {name}"
        if isinstance(parameter, model.Value):
            return f"{self.type(parameter.type)} {name}"
        if isinstance(parameter, model.Request):
            return f"const {self.type(parameter.type)}* {name}"
        element = ("" if parameter.is_written else "const ") + self.type(parameter.type)
        if isinstance(parameter.extent, model.FixedCount) and not parameter.is_optional:
            return f"{element} {name}[{self.constant('at_least')}({parameter.extent.count})]"
        return f"{element.replace('unsigned char', 'void')}* {name}"


def render(abi: model.Abi) -> dict[str, str]:
    speller = _Speller(abi)
    text = fill(
        "c/abi.h",
        abi,
        c=speller,
        trap=trap.plan(abi.convention),
        checks=[layout_checks(struct, speller.type(struct), "alignof") for struct in abi.structs],
        functions=[speller.function(call) for call in abi.calls if call.is_implemented],
    )
    return {f"include/{abi.name}/abi.h": text}
