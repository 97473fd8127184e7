"""Resolves enums and structs, and holds each declared offset and size against the layout that C gives."""

import graphlib
from collections.abc import Iterator
from typing import Literal

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name, Number, TypeName
from r2gen.resolve.scope import Scope, Unique

MAX_OBJECT_SIZE = 1 << 30
# Finding each takes a pass over every struct.
_MAX_REPORTED_CYCLES = 100


def resolve_enum(name: TypeName, enum: syntax.Enum, scope: Scope) -> model.Enum:
    entry = scope.entry(name, enum)
    base = scope.integer(enum.type)
    if not enum.values:
        scope.report.error(enum.at, f"{name} has no values")
    values = Unique(scope.report)
    members = []
    for member_name, member in enum.values.items():
        number, doc, since = (
            (member, "", None) if isinstance(member, Number) else (member.value, member.doc, member.since)
        )
        value = scope.fitted(number, base.low, base.high, base.name)
        values.claim(value, f"'{member_name}'", number.at, f"both have the value {value}")
        members.append(
            model.Member(str(member_name), value, str(doc or ""), scope.level(since, entry["since"]))
        )
    members.sort(key=lambda member: member.value)
    return model.Enum(**entry, base=base, is_flags=enum.flags, members=tuple(members))


def containment_order(structs: dict[TypeName, syntax.Struct], scope: Scope) -> Iterator[TypeName]:
    """Yields each struct after those that it contains. A struct that contains itself is reported."""
    names = {str(name): name for name in structs}
    contains = {
        name: {field.type for field in structs[name].fields.values() if field.type in names}
        for name in sorted(structs)
    }
    for _ in range(_MAX_REPORTED_CYCLES):
        sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter(contains)
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            field = next(field for field in structs[cycle[0]].fields.values() if field.type == cycle[1])
            scope.report.error(field.type.at, f"{cycle[0]} contains itself: {' -> '.join(cycle)}")
            # Without it the rest may sort, or show another cycle.
            contains[cycle[0]] = set()
            continue
        while ready := sorted(sorter.get_ready()):
            yield from (names[name] for name in ready)
            sorter.done(*ready)
        return


def resolve_struct(name: TypeName, struct: syntax.Struct, scope: Scope) -> model.Struct:
    entry = scope.entry(name, struct)
    fields = []
    with scope.all_or_nothing():
        if not struct.fields:
            scope.report.error(struct.at, f"{name} has no fields")
        for field_name, field in struct.fields.items():
            with scope.part():
                fields.append(_resolve_field(field_name, field, struct, entry["since"], scope))
    fields.sort(key=lambda field: field.offset)
    align = 1 if struct.packed else max(field.type.align for field in fields)
    # After a wrong offset, the size that the fields add up to means nothing.
    with scope.all_or_nothing():
        _check_offsets(name, struct, fields, scope)
    sizes = _sizes_by_level(name, struct, fields, align, scope)
    return model.Struct(
        **entry,
        size=int(struct.size),
        align=align,
        is_packed=struct.packed,
        fields=tuple(fields),
        sizes=sizes,
    )


def _resolve_field(
    name: Name, field: syntax.Field, struct: syntax.Struct, since: int, scope: Scope
) -> model.Field:
    field_type = scope.type(field.type)
    if isinstance(field_type, model.Primitive) and field_type.kind == "address":
        raise scope.refuse(field.type.at, "a field holds an address as u64")
    if isinstance(field_type, model.Struct) and field_type.has_grown:
        raise scope.refuse(field.type.at, f"{field.type} differs between levels, so it cannot be a field")
    count = (
        None if field.count is None else scope.fitted(field.count, 1, MAX_OBJECT_SIZE, "an array's length")
    )
    text: Literal["nul", "spaces", "counted"] | None = "counted" if field.text_length else field.text
    if text and (field.type not in ("u8", "char") or count is None):
        raise scope.refuse(field.type.at, "text needs an array of u8 or char")
    if field.text_length:
        if field.text:
            raise scope.refuse(field.where("text"), "'text' and 'text_length' exclude each other")
        length = struct.fields.get(field.text_length)
        if length is None:
            scope.report.unknown(field.text_length.at, "field", field.text_length, struct.fields)
        elif length.count or scope.integer(length.type).is_signed:
            scope.report.error(field.text_length.at, "a length must be one unsigned integer")
    return model.Field(
        name=str(name),
        doc=str(field.doc or ""),
        since=scope.level(field.since, since),
        offset=int(field.offset),
        type=field_type,
        count=count,
        text=text,
        text_length=field.text_length and str(field.text_length),
    )


def _align_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


def _check_offsets(name: str, struct: syntax.Struct, fields: list[model.Field], scope: Scope) -> None:
    previous: model.Field | None = None
    for field in fields:
        at = struct.fields[Name(field.name)].offset.at
        align = 1 if struct.packed else field.type.align
        end = previous.end if previous else 0
        if previous and field.offset < end:
            scope.report.error(
                at,
                f"{name}.{field.name} at offset {field.offset} overlaps {previous.name}",
                (
                    struct.fields[Name(previous.name)].at,
                    f"{previous.name} takes bytes {previous.offset} to {end - 1}",
                ),
            )
        elif field.offset % align:
            scope.report.error(
                at,
                f"{name}.{field.name} at offset {field.offset} is misaligned: "
                f"{field.type.name} needs a multiple of {align}, unless the struct is packed",
            )
        elif field.offset > _align_up(end, align):
            scope.report.error(
                at,
                f"{name}.{field.name} is at offset {field.offset}, but the fields before it end at {end}; "
                "give unused bytes a field",
            )
        elif previous and field.since < previous.since:
            scope.report.error(
                at, f"{name}.{field.name} follows the newer {previous.name}; a level can only append"
            )
        previous = field


def _sizes_by_level(
    name: str, struct: syntax.Struct, fields: list[model.Field], align: int, scope: Scope
) -> dict[int, int]:
    sizes = {field.since: _align_up(field.end, align) for field in fields}
    newest = max(sizes)
    declared = {**{int(level): size for level, size in struct.earlier_sizes.items()}, newest: struct.size}
    scope.fitted(struct.size, high=MAX_OBJECT_SIZE, what="a struct's size")
    for level, size in sizes.items():
        on_level = "" if level == newest else f" on level {level}"
        if level not in declared:
            scope.report.error(
                struct.at, f"{name} needs 'earlier_sizes: {{{level}: {size}}}', its size{on_level}"
            )
        elif declared[level] != size:
            scope.report.error(
                declared[level].at,
                f"{name} is declared with {declared[level]} bytes{on_level}, but its fields take {size}",
            )
    for earlier in struct.earlier_sizes:
        if earlier not in sizes or earlier == newest:
            scope.report.error(earlier.at, f"no earlier layout of {name} starts at level {earlier}")
    return dict(sorted(sizes.items()))
