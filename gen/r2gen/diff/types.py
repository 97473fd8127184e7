"""Changes to constants, enums and structs."""

import re
from collections.abc import Iterator

from r2gen import model
from r2gen.diff.pairing import pair
from r2gen.diff.rules import Change

_SPARE = re.compile(r"(?:reserved|unused|pad|padding)_?\d*")


def representation(kind: model.Type) -> tuple[str, int]:
    """What a binary knows of a type. A struct's fields are compared once, where it is defined."""
    if isinstance(kind, model.Struct):
        return "struct", kind.size
    base = kind.base if isinstance(kind, model.Enum) else kind
    return ("big-endian" if base.is_big_endian else "signed" if base.is_signed else "unsigned"), base.size


def _layout(struct: model.Struct) -> tuple[object, ...]:
    return struct.size, *((field.name, field.offset, field.size) for field in struct.fields)


def _members(enum: model.Enum) -> frozenset[tuple[str, int]]:
    return frozenset((member.name, member.value) for member in enum.members)


def is_other_enum(old: model.Type, new: model.Type) -> bool:
    """The old values mean something else, or nothing. An enum's own changes are listed under its name."""
    if isinstance(old, model.Enum) and isinstance(new, model.Enum) and old.name != new.name:
        return not _members(old) <= _members(new)
    return False


def is_same_in_binaries(old: model.Type, new: model.Type) -> bool:
    if isinstance(old, model.Struct) and isinstance(new, model.Struct):
        return old.name == new.name or _layout(old) == _layout(new)
    return representation(old) == representation(new) and not is_other_enum(old, new)


def compare(old: model.Abi, new: model.Abi) -> Iterator[Change]:
    constants = pair(old.constants, new.constants, lambda constant: (constant.type, constant.value))
    yield from constants.changes("constant")
    for before, after in constants.pairs:
        if before.value != after.value:
            yield Change("constant-changed", f"{before.name} was {before.value} and is {after.value}")
        if before.type != after.type:
            yield Change(
                "constant-type-changed", f"{before.name} was {before.type.name} and is {after.type.name}"
            )
    enums = pair(old.enums, new.enums, _members)
    yield from enums.changes("enum")
    for old_enum, new_enum in enums.pairs:
        yield from _compare_enum(old_enum, new_enum)
    structs = pair(old.structs, new.structs, _layout)
    yield from structs.changes("struct")
    for old_struct, new_struct in structs.pairs:
        yield from _compare_struct(old_struct, new_struct)


def _compare_enum(old: model.Enum, new: model.Enum) -> Iterator[Change]:
    if old.base != new.base:
        yield Change("enum-type-changed", f"{old.name} was {old.base.name} and is {new.base.name}")
    if old.is_flags and not new.is_flags:
        yield Change("enum-flags-removed", f"{old.name} no longer combines")
    if new.is_flags and not old.is_flags:
        yield Change("enum-flags-added", f"{old.name} now combines")
    members = pair(old.members, new.members, lambda member: member.value)
    yield from members.changes("enumerator", old.name)
    for before, after in members.pairs:
        if before.value != after.value:
            yield Change(
                "enumerator-value-changed",
                f"{old.name}.{before.name} was {before.value} and is {after.value}",
            )


def _compare_struct(old: model.Struct, new: model.Struct) -> Iterator[Change]:
    if old.size != new.size:
        yield Change("struct-size-changed", f"{old.name} had {old.size} bytes and has {new.size}")
    elif lost := sorted(set(old.sizes.values()) - set(new.sizes.values())):
        yield Change("struct-size-changed", f"{old.name} no longer has its earlier size of {lost[0]} bytes")
    if old.align != new.align:
        yield Change("struct-alignment-changed", f"{old.name} had alignment {old.align} and has {new.align}")
    (old_used, old_spare), (new_used, new_spare) = _split_fields(old), _split_fields(new)
    if old_spare != new_spare:
        yield Change("spare-bytes-changed", f"{old.name} has other spare bytes")
    fields = pair(old_used, new_used, lambda field: (field.offset, field.size))
    yield from fields.changes("field", old.name)
    for before, after in fields.pairs:
        name = f"{old.name}.{before.name}"
        retyped = f"{name} was {before.spelt_type} and is {after.spelt_type}"
        if before.offset != after.offset:
            yield Change("field-moved", f"{name} was at offset {before.offset} and is at {after.offset}")
        if before.size != after.size or not is_same_in_binaries(before.type, after.type):
            yield Change("field-type-changed", retyped)
        elif before.spelt_type != after.spelt_type:
            yield Change("field-spelling-changed", retyped)
        if _text(before, old) != _text(after, new):
            yield Change("field-text-changed", f"{name} is read differently as text")
        if before.since != after.since and (before.since > old.since or after.since > new.since):
            rule = "field-level-raised" if after.since > before.since else "field-level-lowered"
            yield Change(rule, f"{name} came with level {before.since} and comes with {after.since}")


def _split_fields(struct: model.Struct) -> tuple[list[model.Field], list[tuple[str, int, str]]]:
    """The fields in use, and the spare ones, which exist in order to be given a meaning later."""
    used = [field for field in struct.fields if not _SPARE.fullmatch(field.name)]
    return used, [(f.name, f.offset, f.spelt_type) for f in struct.fields if _SPARE.fullmatch(f.name)]


def _text(field: model.Field, struct: model.Struct) -> object:
    return field.text, field.text_length and struct.fields_by_name[field.text_length].offset
