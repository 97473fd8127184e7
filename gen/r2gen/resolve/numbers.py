"""Proves that the registers of any call identify it, also among the sub-operations of one number."""

import itertools
import operator
from collections import defaultdict
from collections.abc import Iterator

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name
from r2gen.resolve.scope import Scope, Unique

# Each two ways are compared.
_MAX_WAYS_TO_SELECT = 64

_Masks = tuple[int, ...]
"""The fixed bits of each argument register."""


def check_numbers(spec: syntax.Spec, calls: list[model.Call], scope: Scope) -> None:
    """Also fills in each call's `yields_to`, and the scope's `first_level_of`."""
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
    def source(call: model.Call) -> syntax.Syscall:
        return spec.syscalls[Name(call.name)]

    number = family[0].number
    assert spec.convention
    by_masks: dict[_Masks, list[model.Call]] = defaultdict(list)
    for call in family:
        by_masks[_fixed(call, len(spec.convention.args))[0]].append(call)
    if len(by_masks) > _MAX_WAYS_TO_SELECT:
        message = f"the calls of {number:#04x} fix more than {_MAX_WAYS_TO_SELECT} different sets of bits"
        scope.report.error(source(family[-1]).number.at, message)
        return

    # One call with a wrong number clashes with a whole family, and is reported once.
    blamed: set[model.Call] = set()
    for call, candidates in _lookalikes(by_masks):
        clash = next(
            (other for other in candidates if not (_yield(call, other) or _yield(other, call))), None
        )
        if clash and not blamed & {call, clash}:
            first, second = sorted([call, clash], key=lambda one: source(one).number.at)
            blamed.update([first, second] if first.selector != second.selector else [second])
            message = f"'{first.name}' and '{second.name}' both have the number {number:#04x}"
            scope.report.conflict(
                source(first).number.at,
                source(second).number.at,
                f"{message}, and no fixed value tells them apart",
            )
    implemented = [call for call in family if call.is_implemented]
    if blamed or not implemented:
        return
    oldest = scope.first_level_of[number] = min(call.since for call in implemented)
    for call in implemented:
        if call.since > oldest and not call.requires:
            scope.report.error(
                source(call).where("since"),
                f"an older kernel would take '{call.name}' for another use of {number:#04x}; "
                "name a feature in 'requires'",
            )


def _fixed(call: model.Call, registers: int) -> tuple[_Masks, tuple[int, ...]]:
    """Which bits of each register the call fixes, and their values."""
    masks, values = [0] * registers, [0] * registers
    for pattern in call.selector:
        masks[pattern.index] |= pattern.mask
        values[pattern.index] |= pattern.bits
    return tuple(masks), tuple(values)


def _lookalikes(by_masks: dict[_Masks, list[model.Call]]) -> Iterator[tuple[model.Call, list[model.Call]]]:
    """Calls with those that agree on the bits that both fix. Hashing spares comparing each two calls."""

    def by_value(calls: list[model.Call], masks: _Masks) -> dict[tuple[int, ...], list[model.Call]]:
        found = defaultdict(list)
        for call in calls:
            found[tuple(map(operator.and_, _fixed(call, len(masks))[1], masks))].append(call)
        return found

    distinct: dict[_Masks, list[model.Call]] = defaultdict(list)
    for masks, calls in by_masks.items():
        for first, *twins in by_value(calls, masks).values():
            distinct[masks].append(first)
            yield from ((twin, [first]) for twin in twins)
    for one, other in itertools.combinations(distinct, 2):
        shared = tuple(map(operator.and_, one, other))
        others = by_value(distinct[other], shared)
        for value, calls in by_value(distinct[one], shared).items():
            yield from ((call, others.get(value, [])) for call in calls)


def _yield(call: model.Call, other: model.Call) -> bool:
    """Tells `call` to leave to `other` a fixed value that none of its own valid arguments can produce."""
    for pattern in other.selector:
        if any(_excludes(argument, pattern) for argument in call.arguments):
            call.yields_to.add(pattern)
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
