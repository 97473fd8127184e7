"""The spec format: every key, its shape and the help that editors show for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from r2gen.frontend.scalars import (
    Formula,
    Instruction,
    Name,
    Number,
    Range,
    SignedNumber,
    Text,
    Type,
    TypeName,
)
from r2gen.frontend.shapes import Record, Section

FORMAT_VERSION = 1

Basis = Literal["source", "docs"]
Direction = Literal["in", "out", "inout"]


def required(doc: str) -> Any:
    return field(metadata={"doc": doc, "required": True})


def optional(doc: str, default: Callable[[], object] = lambda: None) -> Any:
    return field(default_factory=default, metadata={"doc": doc, "required": False})


@dataclass(kw_only=True)
class Entry(Record):
    doc: Text = required("What it is or does, in a sentence or two. `code` is the only markup.")
    since: Number | None = optional("The ABI level that it appeared in. The default is the first.")
    basis: Basis | None = optional("Whether the entry rests on the kernel's source or only on its docs.")


@dataclass(kw_only=True)
class Convention(Record):
    survives_unknown_keys = True

    arch: Literal["x86_64"] = required("The instruction set.")
    trap: Instruction = required("The instruction that enters the kernel.")
    number: Name = required("The register that holds the call's number.")
    args: list[Name] = required("The argument registers.")
    result: Name = required("The register that holds the result.")
    clobbers: list[Name] = optional("Other registers that any level may overwrite.", list)
    error_sign: Literal["positive", "negative"] = required(
        "Whether a failing call gives its code or minus it."
    )
    missing_call: Name = required("The error of a number that the kernel does not have.")
    bad_pointer: Name = required("The error of a pointer that the kernel refuses.")
    scan: Range | None = optional(
        "Numbers that the conformance program may call with zeros, to find new calls."
    )
    notes: list[Text] = optional("Further facts for the reference.", list)


@dataclass(kw_only=True)
class Level(Record):
    doc: Text = required("Which kernels these are.")
    basis: Basis | None = optional("Whether the level rests on the kernel's source or only on its docs.")
    feature: Name | None = optional(
        "The feature that shows a kernel to have this level. The first needs none."
    )


@dataclass(kw_only=True)
class Step(Record):
    call: Name = required("The call to make, with its fixed values and otherwise zeros.")
    with_: dict[Name, Number | Literal["setup"]] = optional(
        "Registers to set instead. `setup` is the result of the set-up step.", dict
    )


@dataclass(kw_only=True)
class Probe(Step):
    answers: Number | None = optional(
        "The result that shows the feature. By default, any but the missing call's."
    )


@dataclass(kw_only=True)
class Feature(Record):
    doc: Text = required("What a kernel with the feature can do.")
    setup: Step | None = optional("Runs first. If it fails, the answer is no and is not remembered.")
    probe: Probe = required("A harmless call whose result tells.")
    cleanup: Step | None = optional("Runs last.")


@dataclass(kw_only=True)
class Region(Entry):
    start: Number = required("The first address.")
    end: Number = required("The address after the last.")
    accepted: Literal["always", "never"] | Name = required(
        "When calls take pointers into it: or with a feature."
    )


@dataclass(kw_only=True)
class ErrorCode(Entry):
    code: Number = required("The code, without a sign.")


@dataclass(kw_only=True)
class Constant(Entry):
    type: Type = required("An integer type.")
    value: SignedNumber = required("The value.")


@dataclass(kw_only=True)
class Member(Record):
    value: SignedNumber = required("The value.")
    doc: Text | None = optional("What it means.")
    since: Number | None = optional("The ABI level that it appeared in, if later than the enum.")


@dataclass(kw_only=True)
class Enum(Entry):
    type: Type = required("The underlying integer type.")
    flags: bool = optional("The values are bits that combine.", bool)
    values: dict[Name, SignedNumber | Member] = required("The named values. Others stay representable.")


@dataclass(kw_only=True)
class Field(Record):
    offset: Number = required("Bytes from the start of the struct.")
    type: Type = required("An integer type such as u16 or u16be, an enum or a struct.")
    count: Number | None = optional("Makes it an array of so many.")
    text: Literal["nul", "spaces"] | None = optional(
        "Text that ends at a NUL, and perhaps is padded with spaces."
    )
    text_length: Name | None = optional("Text whose length is in this other field.")
    since: Number | None = optional("The ABI level that appended it, if later than the struct.")
    doc: Text | None = optional("What it holds.")


@dataclass(kw_only=True)
class Struct(Entry):
    size: Number = required("The size in bytes on the newest level.")
    earlier_sizes: dict[Number, Number] = optional(
        "The size from each older level that had fewer fields.", dict
    )
    packed: bool = optional("It has alignment 1 and no padding.", bool)
    fields: dict[Name, Field] = required("The fields, in any order.")


@dataclass(kw_only=True)
class Peek(Record):
    offset: Number = required("Bytes from the start of the buffer.")
    type: Type = required("An unsigned integer type.")


@dataclass(kw_only=True)
class Framing(Record):
    tag: Peek | None = optional("A number in the buffer that selects this case.")
    is_: Number | None = optional("The value that the tag has in this case.")
    length: Peek | None = optional("A number in the buffer that gives its length.")
    plus: Number | None = optional("Bytes that the kernel reads beyond that length.")


@dataclass(kw_only=True)
class Carried(Record):
    name: Name | None = optional("The parameter's name.")
    type: Type | None = optional(
        "An integer type, address, cstr, an enum or a struct; for a buffer also byte or char."
    )
    doc: Text | None = optional("What it means.")
    range: Range | None = optional("The values that are safe to pass.")
    dir: Direction | None = optional("Makes it a pointer that the kernel reads, writes, or both.")
    count: Number | Literal["unknown"] | Formula | None = optional(
        "Elements that the kernel may access: a number, another argument, or a product."
    )
    framing: list[Framing] | None = optional(
        "The buffer's own header gives its length, in one of these ways."
    )
    min: Number | None = optional("Elements that a buffer of unknown count needs in any case.")
    max: Number | None = optional("The longest string, without its NUL, or the longest framed buffer.")
    optional_: bool = optional("The pointer may be null.", bool)
    zeroed: bool = optional("The kernel writes only some of it, so it is zeroed first.", bool)
    untouched: Name | None = optional("The error to give if the kernel reports success and wrote nothing.")
    retained: bool = optional("The kernel keeps the pointer after the call.", bool)
    checked: bool = optional("False if some kernel uses the pointer without checking it.", lambda: True)
    verify: bool = optional(
        "The wrapper checks the pointer against the regions, as a refusal would not show.", bool
    )
    measured: bool = optional(
        "The wrapper measures the kernel's record size before it trusts the layout.", bool
    )
    stops_at_nul: bool = optional("The kernel ignores whatever follows a NUL.", bool)


@dataclass(kw_only=True)
class Argument(Carried):
    reg: Name | None = optional("The register. The default is the one after the previous argument's.")
    bits: Range | None = optional("The bits of the register that it takes, counted from the lowest.")
    value: Number | None = optional("A fixed value, such as the one that selects a sub-operation.")
    carries: list[Carried] | None = optional("Makes it a request struct, built from one parameter a field.")


@dataclass(kw_only=True)
class Returns(Record):
    type: Type | None = optional("The result is a value: an integer type, an enum, address or bool.")
    count_of: Name | None = optional("The result counts elements of this buffer.")
    bytes_of: Name | None = optional("The result counts bytes of this buffer.")
    until_zero: Name | None = optional(
        "The result is a status, and this list ends at an element that starts with 0."
    )
    magic: Number | None = optional("The one result that means success.")
    max: Number | None = optional("The largest value. A larger result is an error code.")
    failure: Number | Literal["all_ones"] | None = optional(
        "The result that means failure, without a reason."
    )
    inverted: bool = optional("For bool: 0 means yes and 1 means no.", bool)


@dataclass(kw_only=True)
class Syscall(Record):
    number: Number = required("The call's number. Sub-operations share one.")
    doc: Text = required("What it does, in a sentence or two. `code` is the only markup.")
    since: Number | Literal["never"] | None = optional(
        "The ABI level that it appeared in. The default is the first."
    )
    basis: Basis | None = optional("Whether the entry rests on the kernel's source or only on its docs.")
    requires: Name | None = optional("A feature to test first, where an older kernel's answer would mislead.")
    unsafe: Text | None = optional("Why no wrapper can make it safe. The wrapper's name starts with unsafe_.")
    args: list[Argument] = optional("The arguments, in the order of the wrapper's parameters.", list)
    returns: Literal["status", "nothing", "never", "only_on_error"] | Returns = optional(
        "What the result means. The default is a status: 0, or an error code.", lambda: "status"
    )
    errors: dict[Name, Text] = optional("Each error that it can give, with the cause.", dict)
    notes: list[Text] = optional("Traps, and differences between levels.", list)
    trial: Literal["safe", "bad_pointer"] | dict[Name, SignedNumber | Text] | None = optional(
        "How the conformance program may try it: as it is, with these arguments, or with refused pointers."
    )


@dataclass(kw_only=True)
class Reserved(Record):
    number: Number = required("The number that no call may take.")
    doc: Text = required("What it was, or is kept for.")
    answers: Name | None = optional("The error that it gives, if not the missing call's.")


@dataclass(kw_only=True)
class Spec(Record):
    """A syscall ABI, as r2gen reads it"""

    survives_unknown_keys = True
    dispensable = frozenset({"format", "doc", "convention"})

    format: Number = required(f"The version of the spec format: {FORMAT_VERSION}.")
    name: Name = required("The namespace, include folder and C prefix of the output.")
    doc: Text = required("What the ABI is.")
    anchors: object = optional("Free space for YAML anchors. It is not read.")
    convention: Convention | None = required("How a call is made.")
    levels: Section[Number, Level] = optional("The generations of the ABI, by number.", Section)
    features: Section[Name, Feature] = optional("Run-time tests that tell kernels apart.", Section)
    regions: Section[Name, Region] = optional("The address space.", Section)
    errors: Section[Name, ErrorCode] = required("The error codes.")
    constants: Section[Name, Constant] = optional("Named numbers.", Section)
    enums: Section[TypeName, Enum] = optional("Sets of named values.", Section)
    structs: Section[TypeName, Struct] = optional("The records that calls read and write.", Section)
    reserved: Section[Name, Reserved] = optional("Numbers that are kept free.", Section)
    syscalls: Section[Name, Syscall] = required("The calls. Each sub-operation is a call of its own.")
