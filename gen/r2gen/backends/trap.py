"""The operands of the trap instruction, for GCC-style inline assembly in C and C++."""

from collections.abc import Callable
from dataclasses import dataclass

from r2gen import model
from r2gen.backends.c_text import literal

_CONSTRAINTS = {"rax": "a", "rbx": "b", "rcx": "c", "rdx": "d", "rsi": "S", "rdi": "D"}


@dataclass(frozen=True)
class Operand:
    register: str
    source: str | None
    """The parameter that fills it."""

    @property
    def is_pinned(self) -> bool:
        """The register has no constraint letter, and is named in the variable's declaration instead."""
        return self.register not in _CONSTRAINTS

    def constrained(self, modifier: str) -> str:
        return f'"{modifier}{_CONSTRAINTS.get(self.register, "r")}"({self.register})'


@dataclass(frozen=True)
class Trap:
    parameters: list[str]
    operands: list[Operand]
    outputs: str
    inputs: str
    clobbers: str


def registers(
    call: model.Call, convention: model.Convention, word: Callable[[model.Parameter], str]
) -> list[str]:
    """An expression for each argument register. `word` spells a parameter as 64 bits."""
    terms: list[list[str]] = [[] for _ in convention.arguments]
    for argument in call.arguments:
        place = argument.place
        assert isinstance(place, model.InRegister)
        if not isinstance(argument, model.Fixed):
            terms[place.index].append(word(argument) + (f" << {place.shift}" if place.shift else ""))
        elif argument.value:
            terms[place.index].append(literal(argument.value << place.shift))
    return [" | ".join(parts) or "0" for parts in terms]


def plan(convention: model.Convention) -> Trap:
    parameters = [f"arg{index + 1}" for index in range(len(convention.arguments))]
    operands = [Operand(convention.number, "number"), *map(Operand, convention.arguments, parameters)]
    loaded = [operand.register for operand in operands]
    if convention.result not in loaded:
        operands.append(Operand(convention.result, None))
    # An input that the kernel overwrites has to be an output too; a clobber list may not name it.
    changed = {convention.result, *convention.clobbers}
    clobbers = [register for register in convention.clobbers if register not in loaded]
    return Trap(
        parameters=parameters,
        operands=operands,
        outputs=", ".join(o.constrained("+" if o.source else "=") for o in operands if o.register in changed),
        inputs=", ".join(o.constrained("") for o in operands if o.register not in changed),
        clobbers=", ".join(f'"{name}"' for name in [*clobbers, "memory"]),
    )
