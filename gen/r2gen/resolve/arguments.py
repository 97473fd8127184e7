"""Resolves a call's arguments: what kind each is, and which bits of which register it takes."""

from collections.abc import Iterator

from r2gen import model
from r2gen.diagnostics import Location
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Word
from r2gen.resolve.extents import derived_lengths, resolve_extent
from r2gen.resolve.layouts import MAX_OBJECT_SIZE
from r2gen.resolve.scope import Scope, UnresolvedError

_NAMED = {"reg", "name", "type", "doc"}
_ADDRESS = _NAMED | {"optional", "checked", "verify", "max"}
_KEYS_OF = {
    "a fixed value": {"reg", "bits", "value"},
    "a request struct": _NAMED | {"carries"},
    "a value; a pointer needs 'dir'": _NAMED | {"bits", "range"},
    "a cstr": _ADDRESS,
    "a pointer": _ADDRESS
    | {"dir", "count", "framing", "min", "zeroed", "untouched", "retained", "measured", "stops_at_nul"},
}


def fits_register(kind: model.Primitive | model.Enum) -> bool:
    return isinstance(kind, model.Enum) or (kind.kind in ("integer", "address") and not kind.is_big_endian)


class ArgumentResolver:
    def __init__(self, call: syntax.Syscall, registers: tuple[str, ...], scope: Scope) -> None:
        self._call = call
        self._registers = registers
        self._scope = scope
        named = [p for argument in call.args for p in argument.carries or [argument] if p.name]
        self._siblings = {str(parameter.name): parameter for parameter in named}
        self._lengths = derived_lengths(named)
        self._taken: list[tuple[model.InRegister, Location]] = []
        self._next_index = 0

    def resolve(self) -> tuple[model.Argument, ...]:
        arguments = []
        with self._scope.all_or_nothing():
            for argument in self._call.args:
                with self._scope.part():
                    arguments.append(self._argument(argument, self._place(argument)))
        return tuple(arguments)

    def _place(self, argument: syntax.Argument) -> model.InRegister:
        index = self._scope.register(argument.reg, self._registers) if argument.reg else self._next_index
        if index == len(self._registers):
            available = ", ".join(self._registers)
            raise self._scope.refuse(argument.at, f"more arguments than the {index} registers: {available}")
        self._next_index = index + 1
        place = model.InRegister(self._registers[index], index)
        if bits := argument.bits:
            if not 0 <= bits.low <= bits.high < 64:
                raise self._scope.refuse(bits.at, "bits run from the lowest to the highest, within 0..63")
            place = model.InRegister(place.register, index, bits.low, bits.high - bits.low + 1)
        at = argument.where("bits" if bits else "reg")
        for other, other_at in self._taken:
            if other.index == index and other.mask & place.mask:
                clash = f"{place} is used twice" if place == other else f"{place} overlaps {other}"
                self._scope.report.conflict(at, other_at, clash)
                raise UnresolvedError
        self._taken.append((place, at))
        return place

    def _argument(self, argument: syntax.Argument, place: model.InRegister) -> model.Argument:
        if argument.value is not None:
            self._check_keys(argument, "a fixed value")
            return model.Fixed(
                place, self._scope.fitted(argument.value, 0, (1 << place.width) - 1, str(place))
            )
        if argument.carries is not None:
            self._check_keys(argument, "a request struct")
            return self._request(argument, argument.carries, place)
        return self._parameter(argument, place)

    def _check_keys(self, argument: syntax.Carried, kind: str) -> None:
        with self._scope.all_or_nothing():
            for key in argument.written.keys() - _KEYS_OF[kind]:
                self._scope.report.error(argument.written[key][0].at, f"'{key}' does not apply to {kind}")

    def _name_and_type(self, argument: syntax.Carried) -> tuple[str, Word]:
        if argument.name is None or argument.type is None:
            raise self._scope.refuse(
                argument.at, "an argument needs 'name' and 'type', or else a fixed 'value'"
            )
        return str(argument.name), argument.type

    def _request(
        self, request: syntax.Argument, carries: list[syntax.Carried], place: model.InRegister
    ) -> model.Request:
        name, type_name = self._name_and_type(request)
        struct = self._scope.type(type_name)
        if not isinstance(struct, model.Struct):
            raise self._scope.refuse(type_name.at, f"only a struct can carry parameters, not '{type_name}'")
        fields = struct.fields_by_name
        carried = []
        for parameter in carries:
            field_name, _ = self._name_and_type(parameter)
            if field_name not in fields:
                self._scope.report.unknown(
                    parameter.where("name"), f"field of {type_name}", field_name, fields
                )
                continue
            field = fields[field_name]
            with self._scope.part():
                carried.append(self._carried(parameter, model.InField(name, struct, field)))
        return model.Request(
            name=name, doc=str(request.doc or ""), place=place, type=struct, carries=tuple(carried)
        )

    def _carried(self, parameter: syntax.Carried, place: model.InField) -> model.Carried:
        resolved = self._parameter(parameter, place)
        is_number = isinstance(resolved, model.Value) and resolved.type.name != "address"
        needed = parameter.type if is_number else "u64"
        if place.field.count or place.field.type.name != needed:
            self._scope.report.error(parameter.where("type"), f"{place} is not one {needed}")
        return resolved

    def _parameter(self, argument: syntax.Carried, place: model.Place) -> model.Carried:
        name, type_name = self._name_and_type(argument)
        if type_name == "cstr":
            return self._string(name, argument, place)
        if argument.dir:
            return self._pointer(name, self._scope.type(type_name), argument, place)
        return self._value(name, self._scope.type(type_name), argument, place)

    def _value(
        self, name: str, kind: model.Type, argument: syntax.Carried, place: model.Place
    ) -> model.Value:
        self._check_keys(argument, "a value; a pointer needs 'dir'")
        if isinstance(kind, model.Struct) or not fits_register(kind):
            raise self._scope.refuse(
                argument.where("type"), f"{kind.name} is passed by address; give it a 'dir'"
            )
        low, high = kind.low, kind.high
        is_packed = isinstance(place, model.InRegister) and place.width < 64
        if is_packed and low < 0:
            raise self._scope.refuse(argument.where("type"), "a signed value takes a whole register")
        if kind.name == "address" and (is_packed or argument.range):
            raise self._scope.refuse(
                argument.where("type"), "an address takes a whole register, and no range"
            )
        if isinstance(place, model.InRegister) and is_packed:
            high = min(high, (1 << place.width) - 1)
        if limits := argument.range:
            if not low <= limits.low <= limits.high <= high:
                raise self._scope.refuse(limits.at, f"the range must rise, within {low}..{high}")
            low, high = limits.low, limits.high
        return model.Value(
            name=name,
            doc=str(argument.doc or ""),
            place=place,
            type=kind,
            low=low,
            high=high,
            length_of=self._lengths.get(name),
        )

    def _string(self, name: str, argument: syntax.Carried, place: model.Place) -> model.String:
        self._check_keys(argument, "a cstr")
        if argument.max is None:
            raise self._scope.refuse(
                argument.where("type"), "a cstr needs 'max': the longest that the kernel takes"
            )
        return model.String(
            name=name,
            doc=str(argument.doc or ""),
            place=place,
            is_optional=argument.optional_,
            is_checked=argument.checked,
            is_verified=argument.verify,
            max=self._scope.fitted(argument.max, 1, MAX_OBJECT_SIZE, "a string's length"),
        )

    def _pointer(
        self, name: str, kind: model.Type, argument: syntax.Carried, place: model.Place
    ) -> model.Pointer:
        self._check_keys(argument, "a pointer")
        assert argument.dir
        pointer = model.Pointer(
            name=name,
            doc=str(argument.doc or ""),
            place=place,
            is_optional=argument.optional_,
            is_checked=argument.checked,
            is_verified=argument.verify,
            type=kind,
            direction=argument.dir,
            extent=resolve_extent(argument, self._siblings, self._lengths, self._scope),
            is_zeroed=argument.zeroed,
            is_retained=argument.retained,
            is_measured=argument.measured,
            stops_at_nul=argument.stops_at_nul,
            untouched=argument.untouched and self._scope.errors[argument.untouched].name,
        )
        for key, message in _faults_of(pointer, is_unsafe=self._call.unsafe is not None):
            self._scope.report.error(argument.where(key), message)
        return pointer


def _faults_of(pointer: model.Pointer, *, is_unsafe: bool) -> Iterator[tuple[str, str]]:
    """Yields each key of a pointer that contradicts the others, and why."""
    extent, kind = pointer.extent, pointer.type
    is_single, has_length = isinstance(extent, model.Single), isinstance(extent, model.Length)
    is_out = pointer.direction == "out"
    if kind.name == "address":
        yield "type", "an address in memory is a u64"
    if isinstance(kind, model.Struct) and kind.has_grown and not (is_single or pointer.is_measured):
        yield "type", f"{kind.name} differs between levels, so an array of it must be 'measured'"
    if isinstance(extent, model.Unknown) and not is_unsafe:
        yield "count", "an unknown count needs 'unsafe' on the call"
    if pointer.is_retained and not is_unsafe:
        yield "retained", "a retained pointer needs 'unsafe' on the call"
    if pointer.is_optional and not isinstance(extent, model.Single | model.FixedCount):
        yield "optional", "only one object or a fixed count can be optional"
    if pointer.is_zeroed and (pointer.is_optional or not is_out):
        yield "zeroed", "only a required output can be zeroed"
    if pointer.untouched and not (pointer.is_zeroed and is_single):
        yield "untouched", "'untouched' needs one 'zeroed' object"
    if pointer.stops_at_nul and not (kind.name == "char" and pointer.direction == "in" and has_length):
        yield "stops_at_nul", "'stops_at_nul' needs an input of char with a length argument"
    is_record_list = is_out and has_length and isinstance(kind, model.Struct)
    if pointer.is_measured and not (is_record_list and isinstance(pointer.place, model.InRegister)):
        yield "measured", "'measured' needs an output of structs in a register, with a length argument"
