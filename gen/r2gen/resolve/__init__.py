"""From located records to the model: looks names up and checks that the facts agree."""

from r2gen import model
from r2gen.diagnostics import Report
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name
from r2gen.resolve import machine
from r2gen.resolve.calls import resolve_call
from r2gen.resolve.extents import check_queries
from r2gen.resolve.layouts import containment_order, resolve_enum, resolve_struct
from r2gen.resolve.names import check_names
from r2gen.resolve.numbers import check_numbers
from r2gen.resolve.scope import Scope


def resolve(spec: syntax.Spec, report: Report) -> model.Abi | None:
    """Reports every error that it can find. The result is complete only if there was none."""
    scope = Scope(spec, report)
    check_names(spec, report)
    machine.resolve_error_codes(spec, scope)
    levels = machine.resolve_levels(spec, scope)
    regions = machine.resolve_regions(spec, scope)
    constants = _constants(spec, scope)
    types = _types(spec, scope)
    if spec.convention is None:
        return None
    convention = machine.resolve_convention(spec.convention, scope)
    calls = _calls(spec, convention, scope)
    return model.Abi(
        name=str(spec.name),
        doc=str(spec.doc),
        convention=convention,
        levels=tuple(levels),
        features=tuple(_features(spec, convention, scope)),
        regions=tuple(regions),
        errors=tuple(sorted(scope.errors.resolved.values(), key=lambda error: error.code)),
        constants=tuple(constants),
        enums=tuple(found for found in types if isinstance(found, model.Enum)),
        structs=tuple(found for found in types if isinstance(found, model.Struct)),
        reserved=tuple(_reserved(spec, convention, scope)),
        calls=tuple(calls),
    )


def _constants(spec: syntax.Spec, scope: Scope) -> list[model.Constant]:
    constants = []
    for name, constant in sorted(spec.constants.items()):
        with scope.part():
            kind = scope.integer(constant.type)
            value = scope.fitted(constant.value, kind.low, kind.high, kind.name)
            constants.append(model.Constant(**scope.entry(name, constant), type=kind, value=value))
    return constants


def _types(spec: syntax.Spec, scope: Scope) -> list[model.Type]:
    for name in sorted(spec.enums):
        with scope.part():
            scope.types.resolved[name] = resolve_enum(name, spec.enums[name], scope)
    for name in containment_order(spec.structs, scope):
        with scope.part():
            scope.types.resolved[name] = resolve_struct(name, spec.structs[name], scope)
    return list(scope.types.resolved.values())


def _calls(spec: syntax.Spec, convention: model.Convention, scope: Scope) -> list[model.Call]:
    if not spec.syscalls.declared:
        scope.report.error(spec.written["syscalls"][0].at, "the spec has no calls")
    for name, source in spec.syscalls.items():
        with scope.part():
            scope.calls.resolved[name] = resolve_call(name, source, convention, scope)
        for pointer in (p for argument in source.args for p in argument.carries or [argument]):
            if pointer.verify and not spec.regions.declared:
                scope.report.error(pointer.where("verify"), "'verify' needs 'regions' to check against")
    calls = sorted(scope.calls.resolved.values(), key=_order)
    for call in calls:
        with scope.part():
            check_queries(call, spec.syscalls[Name(call.name)], scope)
    check_numbers(spec, calls, scope)
    return calls


def _order(call: model.Call) -> tuple[int, list[tuple[int, int]], str]:
    return call.number, [(pattern.index, pattern.bits) for pattern in call.selector], call.name


def _features(spec: syntax.Spec, convention: model.Convention, scope: Scope) -> list[model.Feature]:
    features = []
    for name, feature in sorted(spec.features.items()):
        with scope.part():
            features.append(machine.resolve_feature(name, feature, convention.arguments, scope))
    return features


def _reserved(spec: syntax.Spec, convention: model.Convention, scope: Scope) -> list[model.Reserved]:
    reserved = []
    for name, entry in spec.reserved.items():
        with scope.part():
            answers = scope.errors[entry.answers] if entry.answers else convention.missing_call
            reserved.append(model.Reserved(str(name), str(entry.doc), scope.fitted(entry.number), answers))
    return sorted(reserved, key=lambda entry: entry.number)
