"""Proves that the registers of any call identify it, also among the sub-operations of one number."""

import itertools
from collections import defaultdict

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name
from r2gen.resolve.scope import Scope, Unique


def check_numbers(spec: syntax.Spec, calls: list[model.Call], scope: Scope) -> None:
    """Also fills in each call's `yields_to`."""
    reserved = Unique(scope.report)
    reservations = {}
    for name, entry in spec.reserved.items():
        reserved.claim(int(entry.number), f"'{name}'", entry.number.at, f"both reserve {entry.number:#04x}")
        reservations[int(entry.number)] = name
    for call_source in spec.syscalls.values():
        if holder := reservations.get(call_source.number):
            note = (spec.reserved[holder].number.at, "it is reserved here")
            scope.report.error(
                call_source.number.at, f"{call_source.number:#04x} is reserved for '{holder}'", note
            )
    for _, group in itertools.groupby(calls, key=lambda call: call.number):
        _check_family(list(group), spec, scope)


def _check_family(family: list[model.Call], spec: syntax.Spec, scope: Scope) -> None:
    def refuse(one: model.Call, other: model.Call) -> None:
        places = [spec.syscalls[Name(call.name)].number.at for call in (one, other)]
        first, second = (one, other) if places[0] <= places[1] else (other, one)
        message = f"'{first.name}' and '{second.name}' both have the number {one.number:#04x}"
        scope.report.conflict(places[0], places[1], f"{message}, and no fixed value tells them apart")

    # Calls that fix the same bits differ unless the values are equal, so they need no pairwise comparison.
    by_fixed_bits: dict[object, dict[object, model.Call]] = defaultdict(dict)
    for call in family:
        peers = by_fixed_bits[tuple((pattern.index, pattern.mask) for pattern in call.selector)]
        if (twin := peers.setdefault(call.selector, call)) is not call:
            refuse(twin, call)
    for some, others in itertools.combinations(by_fixed_bits.values(), 2):
        for one, other in itertools.product(some.values(), others.values()):
            if not (_contradict(one, other) or _yield(one, other) or _yield(other, one)):
                refuse(one, other)

    oldest = min((call.since for call in family if call.is_implemented), default=0)
    for call in family:
        if call.is_implemented and call.since > oldest and not call.requires:
            scope.report.error(
                spec.syscalls[Name(call.name)].where("since"),
                f"an older kernel would take '{call.name}' for another use of {call.number:#04x}; "
                "name a feature in 'requires'",
            )


def _contradict(one: model.Call, other: model.Call) -> bool:
    pairs = itertools.product(one.selector, other.selector)
    return any(a.index == b.index and (a.bits ^ b.bits) & a.mask & b.mask for a, b in pairs)


def _yield(call: model.Call, other: model.Call) -> bool:
    """Tells `call` to leave to `other` a fixed value that none of its own valid arguments can produce."""
    for pattern in other.selector:
        if any(_excludes(argument, pattern) for argument in call.arguments):
            if pattern not in call.yields_to:
                call.yields_to.append(pattern)
            return True
    return False


def _excludes(argument: model.Argument, pattern: model.Pattern) -> bool:
    place = argument.place
    if not isinstance(place, model.InRegister) or place.index != pattern.index or place.mask & ~pattern.mask:
        return False
    value = (pattern.bits & place.mask) >> place.shift
    if isinstance(argument, model.Fixed):
        return False
    if isinstance(argument, model.Value):
        signed = value - 2**64 if argument.low < 0 and value >> 63 else value
        return not argument.low <= signed <= argument.high
    return value == 0 and (isinstance(argument, model.Request) or not argument.is_optional)
