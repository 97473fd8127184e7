"""Resolves what a call's result means, and proves that a success can never be read as an error."""

import dataclasses
import math
from typing import Literal

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name, Number, Word
from r2gen.resolve.arguments import fits_register
from r2gen.resolve.scope import Scope, UnresolvedError

MAX_NEGATED_ERROR = 4095
_ONLY_ZERO = range(1)
_ANYTHING = range(model.ALL_ONES + 1)
_KEYS_OF: dict[str, set[str]] = {
    "type": {"max", "failure", "inverted"},
    "count_of": {"failure"},
    "bytes_of": {"failure"},
    "until_zero": set(),
    "magic": set(),
}


def resolve_returns(
    call: syntax.Syscall, parameters: dict[str, model.Carried], convention: model.Convention, scope: Scope
) -> model.Returns:
    returns = call.returns
    if not isinstance(returns, syntax.Returns):
        valid = {"status": _ONLY_ZERO, "nothing": _ANYTHING}.get(returns, range(0))
        return model.Returns(kind=returns, valid=valid)
    forms = [form for form in _KEYS_OF if form in returns.written]
    if len(forms) != 1:
        raise scope.refuse(returns.at, f"a result needs exactly one of: {', '.join(_KEYS_OF)}")
    for key in returns.written.keys() - _KEYS_OF[forms[0]] - {forms[0]}:
        scope.report.error(returns.written[key][0].at, f"'{key}' does not go with '{forms[0]}'")
    if returns.magic is not None:
        magic = scope.fitted(returns.magic)
        return model.Returns(kind="magic", valid=range(magic, magic + 1))
    if returns.until_zero:
        buffer = _buffer(returns.until_zero, parameters, scope)
        if buffer.direction != "out" or not isinstance(buffer.extent, model.FixedCount):
            raise scope.refuse(returns.until_zero.at, "'until_zero' needs an output with a fixed count")
        return model.Returns(kind="until_zero", valid=_ONLY_ZERO, buffer=buffer)
    failure = scope.fitted(returns.failure) if isinstance(returns.failure, Number) else None
    failure = model.ALL_ONES if returns.failure == "all_ones" else failure
    highest = model.ALL_ONES - (MAX_NEGATED_ERROR if convention.negates_errors else 0)
    if returns.type:
        value = _value(returns, returns.type, failure, highest, scope)
        is_new = isinstance(call.since, Number) and call.since > scope.levels[0] and not call.requires
        has_pointers = any(not isinstance(parameter, model.Value) for parameter in parameters.values())
        can_fail = call.errors or returns.max is not None or is_new or has_pointers
        return value if can_fail or value.kind == "bool" else dataclasses.replace(value, valid=_ANYTHING)
    counted = returns.count_of or returns.bytes_of
    assert counted
    buffer = _buffer(counted, parameters, scope)
    most = _most_elements(buffer.extent, parameters) * (buffer.type.size if returns.bytes_of else 1)
    kind: Literal["bytes", "count"] = "bytes" if returns.bytes_of else "count"
    return model.Returns(kind=kind, valid=range(min(most, highest) + 1), buffer=buffer, failure=failure)


def _value(
    returns: syntax.Returns, name: Word, failure: int | None, highest: int, scope: Scope
) -> model.Returns:
    if name == "bool":
        if returns.max is not None or failure is not None:
            raise scope.refuse(name.at, "a bool takes neither 'max' nor 'failure'")
        return model.Returns(kind="bool", valid=range(2), is_inverted=returns.inverted)
    if returns.inverted:
        raise scope.refuse(returns.where("inverted"), "'inverted' is only for a bool")
    kind = scope.type(name)
    if isinstance(kind, model.Struct) or not fits_register(kind):
        raise scope.refuse(
            name.at, f"{name} does not fit the result register; make it an argument with 'dir: out'"
        )
    most = kind.high if returns.max is None else scope.fitted(returns.max, high=kind.high, what=name)
    return model.Returns(kind="value", valid=range(min(most, highest) + 1), type=kind, failure=failure)


def _buffer(name: Name, parameters: dict[str, model.Carried], scope: Scope) -> model.Pointer:
    if name not in parameters:
        scope.report.unknown(name.at, "argument", name, parameters)
        raise UnresolvedError
    buffer = parameters[name]
    if not isinstance(buffer, model.Pointer) or isinstance(buffer.extent, model.Single) or buffer.is_optional:
        raise scope.refuse(name.at, f"'{name}' is not a required buffer")
    return buffer


def _most_elements(extent: model.Extent, parameters: dict[str, model.Carried]) -> int:
    def highest(name: str) -> int:
        value = parameters[name]
        assert isinstance(value, model.Value)
        return value.high

    match extent:
        case model.FixedCount(count):
            return count
        case model.Length(argument):
            return highest(argument)
        case model.Product(arguments, (), factor):
            return factor * math.prod(map(highest, arguments))
    return model.ALL_ONES


def declared_errors(source: syntax.Syscall, scope: Scope) -> dict[model.ErrorCode, str]:
    errors = {}
    for name, cause in source.errors.items():
        with scope.part():
            errors[model.FAILED if name == model.FAILED.name else scope.errors[name]] = str(cause)
    return errors


def resolve_errors(
    source: syntax.Syscall, call: model.Call, convention: model.Convention, scope: Scope
) -> dict[model.ErrorCode, str]:
    """The declared errors, and those that follow from having pointers or from being new."""
    returns = call.returns
    errors = dict(call.errors)
    if returns.failure is not None and model.FAILED not in errors:
        scope.report.error(
            source.where("returns"), "a 'failure' result needs its cause, as the error 'failed'"
        )
    if returns.failure is None and model.FAILED in errors:
        scope.report.error(source.where("errors"), "the error 'failed' needs a 'failure' value in 'returns'")
    if errors and returns.kind in ("nothing", "never"):
        scope.report.error(source.where("errors"), f"a call with 'returns: {returns.kind}' has no errors")
    can_be_refused = call.requests or any(address.is_checked for address in call.addresses)
    if can_be_refused and returns.failure is None and returns.kind not in ("nothing", "never"):
        errors.setdefault(convention.bad_pointer, "A pointer is refused.")
    if not call.is_implemented:
        return {convention.missing_call: "No kernel has the call."}
    if call.since > scope.levels[0]:
        errors.setdefault(convention.missing_call, "The kernel is too old.")
    for error in errors:
        if error.code > 0 and returns.is_success(convention.result_of(error)):
            _require_prevention(source, call, error, convention, scope)
    return dict(sorted(errors.items(), key=lambda item: item[0].code))


def _require_prevention(
    source: syntax.Syscall,
    call: model.Call,
    error: model.ErrorCode,
    convention: model.Convention,
    scope: Scope,
) -> None:
    """An error that looks like a result is allowed only if the wrapper can rule it out before the trap."""
    if error is convention.missing_call:
        is_prevented, remedy = call.requires is not None, "name a feature in 'requires'"
    elif error is convention.bad_pointer and call.addresses:
        is_prevented, remedy = all(a.is_verified for a in call.addresses), "give each pointer 'verify: true'"
    else:
        is_prevented, remedy = False, "bound the result, or give it a 'failure' value"
    if not is_prevented:
        message = (
            f"the error '{error.name}' ({error.code:#x}) is also a valid result of '{call.name}'; {remedy}"
        )
        scope.report.error(source.where("returns"), message)
