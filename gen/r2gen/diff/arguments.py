"""Changes to the arguments of one call."""

import dataclasses
from collections.abc import Hashable, Iterator

from r2gen import model
from r2gen.diff.pairing import pair
from r2gen.diff.rules import Change
from r2gen.diff.types import is_other_enum, is_same_in_binaries

_TYPED = model.Pointer, model.Request
_ADDRESS = model.Pointer, model.String


def place_of(parameter: model.Parameter) -> Hashable:
    return parameter.place if isinstance(parameter.place, model.InRegister) else parameter.place.field.offset


def compare(old: model.Call, new: model.Call) -> Iterator[Change]:
    parameters = pair(_parameters(old), _parameters(new), place_of)
    # An old program passes 0 in a register or field that it does not know.
    for added in filter(_is_optional, parameters.added):
        yield Change("optional-argument-added", f"{old.name}.{added.name} is new")
    required = [added for added in parameters.added if not _is_optional(added)]
    yield from dataclasses.replace(parameters, added=required).changes("argument", old.name)
    new_names = {before.name: after.name for before, after in parameters.pairs}
    for before, after in parameters.pairs:
        name = f"{old.name}.{before.name}"
        yield from _compare_parameter(name, before, after)
        if isinstance(before, _ADDRESS) and isinstance(after, _ADDRESS):
            yield from _compare_address(name, before, after)
        if isinstance(before, model.Pointer) and isinstance(after, model.Pointer):
            extent = _renamed(before.extent, new_names)
            yield from _compare_extent(name, extent, after.extent, is_counted=new.returns.buffer is after)


def _parameters(call: model.Call) -> list[model.Parameter]:
    return [*call.requests, *call.parameters.values()]


def _is_optional(parameter: model.Parameter) -> bool:
    return isinstance(parameter, _ADDRESS) and parameter.is_optional


def _compare_parameter(name: str, old: model.Parameter, new: model.Parameter) -> Iterator[Change]:
    if place_of(old) != place_of(new):
        yield Change("argument-moved", f"{name} was in {old.place} and is in {new.place}")
    if type(old) is not type(new):
        yield Change("argument-type-changed", f"{name} is another kind of argument")
    elif isinstance(old, model.Value) and isinstance(new, model.Value):
        if is_other_enum(old.type, new.type):
            yield Change("argument-type-changed", f"{name} was {old.type.name} and is {new.type.name}")
        yield from _compare_limits(name, (old.low, old.high), (new.low, new.high))
    elif isinstance(old, model.String) and isinstance(new, model.String):
        yield from _compare_limits(name, (0, old.max), (0, new.max))
    elif isinstance(old, _TYPED) and isinstance(new, _TYPED) and not is_same_in_binaries(old.type, new.type):
        yield Change("argument-type-changed", f"{name} was {old.type.name} and is {new.type.name}")


def _compare_limits(name: str, old: tuple[int, int], new: tuple[int, int]) -> Iterator[Change]:
    if old != new:
        rule = "argument-widened" if new[0] <= old[0] and old[1] <= new[1] else "argument-narrowed"
        yield Change(rule, f"{name} took {old[0]}..{old[1]} and takes {new[0]}..{new[1]}")


def _compare_address(
    name: str, old: model.String | model.Pointer, new: model.String | model.Pointer
) -> Iterator[Change]:
    if old.is_optional != new.is_optional:
        rule = "argument-widened" if new.is_optional else "argument-narrowed"
        yield Change(rule, f"{name} may {'now' if new.is_optional else 'no longer'} be null")
    if isinstance(old, model.Pointer) and isinstance(new, model.Pointer) and old.direction != new.direction:
        yield Change("pointer-direction-changed", f"{name} was {old.direction} and is {new.direction}")
    # Each marks a weakness of the kernel, which an old wrapper does not make up for.
    was, now = _caveats(old), _caveats(new)
    for key in sorted(now - was):
        yield Change("pointer-contract-changed", f"{name} now has '{key}'")
    for key in sorted(was - now):
        rule = "pointer-contract-changed" if key == "retained" else "pointer-checks-changed"
        yield Change(rule, f"{name} no longer has '{key}'")
    for key in sorted(_precautions(old) ^ _precautions(new)):
        yield Change(
            "pointer-checks-changed",
            f"{name} {'now' if key in _precautions(new) else 'no longer'} has '{key}'",
        )


def _caveats(address: model.String | model.Pointer) -> set[str]:
    keys = {"checked: false": not address.is_checked}
    if isinstance(address, model.Pointer):
        keys |= {
            "zeroed": address.is_zeroed,
            "retained": address.is_retained,
            "stops_at_nul": address.stops_at_nul,
            "untouched": address.untouched is not None,
        }
    return {key for key, is_set in keys.items() if is_set}


def _precautions(address: model.String | model.Pointer) -> set[str]:
    """What only the wrapper does."""
    is_measured = isinstance(address, model.Pointer) and address.is_measured
    return {key for key, is_set in {"verify": address.is_verified, "measured": is_measured}.items() if is_set}


def _renamed(extent: model.Extent, new_names: dict[str, str]) -> model.Extent:
    match extent:
        case model.Length(argument):
            return model.Length(new_names.get(argument, argument))
        case model.Product(arguments):
            return dataclasses.replace(
                extent, arguments=tuple(new_names.get(name, name) for name in arguments)
            )
    return extent


def _compare_extent(name: str, old: model.Extent, new: model.Extent, *, is_counted: bool) -> Iterator[Change]:
    message = f"the count of {name} was {old} and is {new}"
    if old == new:
        return
    if isinstance(old, model.Framed) and isinstance(new, model.Framed) and _extends(new, old):
        yield from _compare_limits(name, (0, old.max or model.ALL_ONES), (0, new.max or model.ALL_ONES))
        if old.cases != new.cases:
            yield Change("argument-widened", f"{name} may be framed in more ways")
    elif type(old) is type(new) and model.least_count(old) < model.least_count(new):
        yield Change("buffer-grown", message)
    # Unless the result counts them, a program takes every element of a fixed count as read or written.
    elif type(old) is type(new) and model.least_count(old) and (is_counted or isinstance(old, model.Unknown)):
        yield Change("buffer-shrunk", message)
    elif not (isinstance(old, model.Product) and _factors(old) == _factors(new)):
        yield Change("buffer-extent-changed", message)


def _extends(new: model.Framed, old: model.Framed) -> bool:
    return new.cases[: len(old.cases)] == old.cases


def _factors(extent: model.Extent) -> list[str]:
    return sorted(str(extent).split(" * "))
