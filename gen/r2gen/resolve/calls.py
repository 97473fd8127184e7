"""Resolves one call from its arguments, result, errors and trial."""

import dataclasses

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name, Number
from r2gen.resolve.arguments import ArgumentResolver
from r2gen.resolve.results import declared_errors, resolve_errors, resolve_returns
from r2gen.resolve.scope import Scope

MAX_TRIAL_BYTES = 1 << 16


def resolve_call(
    name: Name, source: syntax.Syscall, convention: model.Convention, scope: Scope
) -> model.Call:
    # These do not depend on each other, so an error in one hides none in the others.
    with scope.all_or_nothing():
        since = scope.level(source.since if isinstance(source.since, Number) else None)
        declared = declared_errors(source, scope)
        with scope.part():
            _check_guard(source, since, scope)
        with scope.part():
            if isinstance(source.returns, syntax.Returns) and source.returns.type:
                scope.types.require(source.returns.type)
        arguments = ArgumentResolver(source, convention.arguments, scope).resolve()
    call = model.Call(
        name=str(name),
        doc=str(source.doc),
        since=since,
        basis=source.basis,
        number=scope.fitted(source.number),
        is_implemented=source.since != "never",
        requires=source.requires and str(source.requires),
        unsafe=source.unsafe and str(source.unsafe),
        arguments=arguments,
        returns=model.Returns(kind="status", valid=range(1)),
        errors=declared,
        notes=tuple(map(str, source.notes)),
        trial=None,
    )
    call = dataclasses.replace(call, returns=resolve_returns(source, call.parameters, convention, scope))
    counted = call.returns.buffer if call.returns.kind == "count" else None
    for pointer in call.parameters.values():
        if isinstance(pointer, model.Pointer) and pointer.is_measured and pointer is not counted:
            scope.report.error(
                source.where("returns"), f"a measured call returns {{count_of: {pointer.name}}}"
            )
    errors = resolve_errors(source, call, convention, scope)
    return dataclasses.replace(call, errors=errors, trial=_resolve_trial(source, call, scope))


def _check_guard(source: syntax.Syscall, since: int, scope: Scope) -> None:
    if source.requires:
        scope.features.require(source.requires)
        if (shown := scope.level_shown_by.get(source.requires, since)) < since:
            message = f"'{source.requires}' shows level {shown}, but the call needs level {since}"
            scope.report.error(source.requires.at, message)


def _resolve_trial(source: syntax.Syscall, call: model.Call, scope: Scope) -> model.Trial | None:
    if source.trial is None:
        return None
    at = source.where("trial")
    if not call.is_implemented or call.returns.kind in ("never", "only_on_error"):
        raise scope.refuse(at, "a call that does not return cannot be tried")
    if source.trial == "bad_pointer":
        if not call.addresses or not all(address.is_checked for address in call.addresses):
            raise scope.refuse(at, "'bad_pointer' needs a pointer, and a kernel that checks them all")
        return model.Trial(only_bad_pointers=True, values={})
    given = {} if isinstance(source.trial, str) else source.trial
    needed = {name: p for name, p in call.parameters.items() if not isinstance(p, model.Pointer)}
    values: dict[str, int | str] = {}
    with scope.all_or_nothing():
        if missing := [name for name in needed if name not in given]:
            scope.report.error(at, f"the trial needs a value for: {', '.join(missing)}")
        for name, value in given.items():
            parameter = needed.get(name)
            if parameter is None:
                scope.report.unknown(name.at, "value or cstr", name, needed)
            elif isinstance(parameter, model.String):
                values[str(name)] = value.spelling if isinstance(value, Number) else str(value)
            elif isinstance(value, Number):
                values[str(name)] = scope.fitted(
                    value, parameter.type.low, parameter.type.high, parameter.type.name
                )
            else:
                scope.report.error(value.at, f"'{name}' takes a number")
    trial = model.Trial(only_bad_pointers=False, values=dict(sorted(values.items())))
    for pointer in call.parameters.values():
        if isinstance(pointer, model.Pointer):
            count = trial.count_of(pointer)
            if count is None or pointer.is_retained or count * pointer.type.size > MAX_TRIAL_BYTES:
                raise scope.refuse(
                    at, f"a trial cannot supply '{pointer.name}'; only 'bad_pointer' is possible"
                )
    return trial
