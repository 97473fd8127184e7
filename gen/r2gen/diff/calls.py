"""Changes to calls."""

import dataclasses
import re
from collections.abc import Iterator

from r2gen import model
from r2gen.backends import cpp_wrapper
from r2gen.backends.cpp_signature import Signature
from r2gen.diff import arguments
from r2gen.diff.pairing import pair
from r2gen.diff.rules import Change
from r2gen.diff.types import is_other_enum, representation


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

    yield from _compare_reservations(old, new)


def _compare_reservations(old: model.Abi, new: model.Abi) -> Iterator[Change]:
    reservations = pair(old.reserved, new.reserved, lambda reserved: reserved.number)
    for kept, still_kept in reservations.pairs:
        was_kept, is_kept = (f"{r.number:#04x} (answers {r.answers.code:#04x})" for r in (kept, still_kept))
        if was_kept != is_kept:
            yield Change("reservation-changed", f"{kept.name} was {was_kept} and is {is_kept}")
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
    added = new.parameters[len(old.parameters) :]
    if all("=" in name for _, name in added):
        new = dataclasses.replace(new, parameters=new.parameters[: len(old.parameters)])
    old_names, new_names = [name for _, name in old.parameters], [name for _, name in new.parameters]
    is_reordered = old_names != new_names and sorted(old_names) == sorted(new_names)
    return is_reordered or _demands(old) != _demands(new)


def _demands(signature: Signature) -> list[str]:
    """The types, less the ranges, counts and optionality that the rules on arguments cover."""
    demands = [signature.result]
    for kind, _ in signature.parameters:
        required = re.sub(r"^std::optional<(.*)>$", r"\1", kind)
        demands.append(re.sub(r"^std::u?int\d+_t$|, \d+(?=>$)", "", required))
    return demands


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
    yield from _compare_result(name, old.returns, new.returns)
    yield from arguments.compare(old, new)


def _compare_result(name: str, old: model.Returns, new: model.Returns) -> Iterator[Change]:
    was, now = old.valid.stop - 1, new.valid.stop - 1
    if _meaning(old) != _meaning(new) or (old.type and new.type and is_other_enum(new.type, old.type)):
        yield Change("result-changed", f"the result of {name} means something else")
    elif old.kind == "value" and was != now:
        # A program that expects no error would take one for a value.
        rule = "result-narrowed" if now < was < model.ALL_ONES else "result-changed"
        yield Change(rule, f"the result of {name} was at most {was} and is at most {now}")


def _meaning(returns: model.Returns) -> object:
    return (
        returns.kind,
        returns.type and representation(returns.type),
        returns.valid.start,
        returns.failure,
        returns.is_inverted,
        returns.buffer and arguments.place_of(returns.buffer),
    )
