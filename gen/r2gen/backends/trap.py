"""The operands of the trap instruction, for GCC-style inline assembly in C and C++."""

from dataclasses import dataclass

from r2gen import model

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
