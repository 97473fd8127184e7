"""Changes to calls."""

import re
from collections.abc import Iterator

from r2gen import model
from r2gen.backends import cpp_wrapper
from r2gen.backends.cpp_signature import Signature
from r2gen.diff.pairing import pair
from r2gen.diff.rules import Change
from r2gen.diff.types import is_same_in_binaries, representation

_TYPED = model.Pointer, model.Request
_NULLABLE = model.Pointer, model.String


def compare(old: model.Abi, new: model.Abi) -> Iterator[Change]:
    calls = pair(_implemented(old), _implemented(new), lambda call: (call.number, call.selector))
    yield from calls.changes("call")
    for before, after in calls.pairs:
        changes = list(_compare_call(before, after))
        yield from changes
        was, now = (
            cpp_wrapper.plan(before, old.convention).signature,
            cpp_wrapper.plan(after, new.convention).signature,
        )
        if _breaks_callers(was, now) and not any(change.is_breaking for change in changes):
            yield Change("signature-changed", f"{before.name} was {was} and is {now}")

    reservations = pair(old.reserved, new.reserved)
    owners = {call.number: call.name for call in new.calls}
    for reserved in old.reserved:
        if owners.get(reserved.number, reserved.name) != reserved.name:
            message = f"{reserved.number:#04x}, kept for {reserved.name}, is now {owners[reserved.number]}"
            yield Change("reserved-number-reused", message)
    # A reservation that became its call is fulfilled, not lost.
    reservations.removed[:] = [reserved for reserved in reservations.removed if reserved.number not in owners]
    yield from reservations.changes("reservation")


def _breaks_callers(old: Signature, new: Signature) -> bool:
    """Swapping two parameters of one type still compiles, which is worse than a break that does not."""
    old_names, new_names = [name for _, name in old.parameters], [name for _, name in new.parameters]
    is_reordered = old_names != new_names and sorted(old_names) == sorted(new_names)
    return is_reordered or _demands(old) != _demands(new)


def _demands(signature: Signature) -> list[str]:
    """The types, less the counts and optionality that the rules on arguments cover."""
    types = [re.sub(r"^std::optional<(.*)>$", r"\1", kind) for kind, _ in signature.parameters]
    return [signature.result, *(re.sub(r", \d+>$", ">", kind) for kind in types)]


def _implemented(abi: model.Abi) -> list[model.Call]:
    return [call for call in abi.calls if call.is_implemented]


def _compare_call(old: model.Call, new: model.Call) -> Iterator[Change]:
    name = old.name
    if old.number != new.number:
        yield Change("call-renumbered", f"{name} was {old.number:#04x} and is {new.number:#04x}")
    # A register that a call does not mention is passed as 0, so fixing it at 0 changes nothing for callers.
    if {p for p in old.selector if p.bits} != {p for p in new.selector if p.bits}:
        yield Change("call-selector-changed", f"{name} is selected by other fixed values")
    if old.since != new.since:
        rule = "call-level-raised" if new.since > old.since else "call-level-lowered"
        yield Change(rule, f"{name} needed level {old.since} and needs {new.since}")
    if bool(old.unsafe) != bool(new.unsafe):
        yield Change("call-safety-changed", f"the wrapper {old.wrapper_name} is now {new.wrapper_name}")
    if old.requires != new.requires:
        yield Change(
            "call-guard-changed",
            f"{name} tested {old.requires or 'nothing'} and tests {new.requires or 'nothing'}",
        )
    errors = pair(old.errors, new.errors, lambda error: error.code)
    if errors.added or errors.removed:
        yield Change(
            "call-errors-changed", f"{name} now gives: {', '.join(e.name for e in new.errors) or 'none'}"
        )
    if _result(old.returns) != _result(new.returns):
        yield Change("result-changed", f"the result of {name} means something else")

    parameters = pair(_parameters(old), _parameters(new), _place)
    yield from parameters.changes("argument", name)
    for before, after in parameters.pairs:
        yield from _compare_parameter(f"{name}.{before.name}", before, after)


def _parameters(call: model.Call) -> list[model.Parameter]:
    return [*call.requests, *call.parameters.values()]


def _place(parameter: model.Parameter) -> object:
    return parameter.place if isinstance(parameter.place, model.InRegister) else parameter.place.field.offset


def _result(returns: model.Returns) -> object:
    value = returns.type and (representation(returns.type), returns.valid)
    magic = returns.valid.start if returns.kind == "magic" else None
    return (
        returns.kind,
        value,
        magic,
        returns.failure,
        returns.is_inverted,
        returns.buffer and _place(returns.buffer),
    )


def _compare_parameter(name: str, old: model.Parameter, new: model.Parameter) -> Iterator[Change]:
    if _place(old) != _place(new):
        yield Change("argument-moved", f"{name} was in {old.place} and is in {new.place}")
    if type(old) is not type(new):
        yield Change("argument-type-changed", f"{name} is another kind of argument")
    elif isinstance(old, model.Value) and isinstance(new, model.Value):
        yield from _compare_limits(name, (old.low, old.high), (new.low, new.high))
    elif isinstance(old, model.String) and isinstance(new, model.String):
        yield from _compare_limits(name, (0, old.max), (0, new.max))
    elif isinstance(old, _TYPED) and isinstance(new, _TYPED) and not is_same_in_binaries(old.type, new.type):
        yield Change("argument-type-changed", f"{name} was {old.type.name} and is {new.type.name}")
    if isinstance(old, model.Pointer) and isinstance(new, model.Pointer):
        yield from _compare_pointer(name, old, new)
    if isinstance(old, _NULLABLE) and isinstance(new, _NULLABLE) and old.is_optional != new.is_optional:
        rule = "argument-widened" if new.is_optional else "argument-narrowed"
        yield Change(rule, f"{name} may {'now' if new.is_optional else 'no longer'} be null")


def _compare_limits(name: str, old: tuple[int, int], new: tuple[int, int]) -> Iterator[Change]:
    if old != new:
        rule = "argument-widened" if new[0] <= old[0] and old[1] <= new[1] else "argument-narrowed"
        yield Change(rule, f"{name} took {old[0]}..{old[1]} and takes {new[0]}..{new[1]}")


def _compare_pointer(name: str, old: model.Pointer, new: model.Pointer) -> Iterator[Change]:
    if old.direction != new.direction:
        yield Change("pointer-direction-changed", f"{name} was {old.direction} and is {new.direction}")
    demands = {"zeroed": (old.is_zeroed, new.is_zeroed), "retained": (old.is_retained, new.is_retained)}
    demands["stops_at_nul"] = old.stops_at_nul, new.stops_at_nul
    for key, (was, now) in demands.items():
        if now and not was:
            yield Change("pointer-contract-changed", f"{name} is now '{key}'")
    before, after = old.extent, new.extent
    message = f"the count of {name} was {before} and is {after}"
    if isinstance(before, model.FixedCount) and isinstance(after, model.FixedCount):
        if before != after:
            yield Change("buffer-grown" if after.count > before.count else "buffer-shrunk", message)
    elif before != after:
        yield Change("buffer-extent-changed", message)
