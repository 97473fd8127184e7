"""Resolves one call from its arguments, result, errors and trial."""

import dataclasses

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name, Number
from r2gen.resolve.arguments import ArgumentResolver
from r2gen.resolve.results import resolve_errors, resolve_returns
from r2gen.resolve.scope import Scope

MAX_TRIAL_BYTES = 1 << 16


def resolve_call(
    name: Name, source: syntax.Syscall, convention: model.Convention, scope: Scope
) -> model.Call:
    call = model.Call(
        name=str(name),
        doc=str(source.doc),
        since=scope.level(source.since if isinstance(source.since, Number) else None),
        basis=source.basis,
        number=scope.fitted(source.number),
        is_implemented=source.since != "never",
        requires=source.requires and scope.features.require(source.requires),
        unsafe=source.unsafe and str(source.unsafe),
        arguments=ArgumentResolver(source, convention.arguments, scope).resolve(),
        returns=model.Returns(kind="status", valid=range(1)),
        errors={},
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


def _resolve_trial(source: syntax.Syscall, call: model.Call, scope: Scope) -> model.Trial | None:
    if source.trial is None:
        return None
    at = source.where("trial")
    if not call.is_implemented or call.returns.kind in ("never", "only_on_error"):
        raise scope.refuse(at, "a call that does not return cannot be tried")
    if source.trial == "bad_pointer":
        addresses = [p for p in call.parameters.values() if not isinstance(p, model.Value)]
        if not addresses or not all(address.is_checked for address in addresses):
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
