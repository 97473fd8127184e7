"""Resolves what describes the machine as a whole: convention, error codes, levels, features and regions."""

import itertools
import re
from contextlib import suppress

from r2gen import model
from r2gen.frontend import syntax
from r2gen.frontend.scalars import Name, Number
from r2gen.resolve.results import MAX_NEGATED_ERROR
from r2gen.resolve.scope import Scope, Unique, UnresolvedError

_REGISTERS = {"x86_64": ("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", *(f"r{n}" for n in range(8, 16)))}
# Compilers refuse to hand the frame pointer to inline assembly.
_FRAME_POINTER = "rbp"
_MAX_SCAN = 1 << 16
_MAX_INT = 2**31 - 1
# The reference has a column for each.
_MAX_LEVELS = 256


def resolve_error_codes(spec: syntax.Spec, scope: Scope) -> None:
    is_negated = spec.convention and spec.convention.error_sign == "negative"
    highest = MAX_NEGATED_ERROR if is_negated else _MAX_INT
    codes = Unique(scope.report)
    for name, error in spec.errors.items():
        with scope.part():
            with scope.all_or_nothing():
                code = scope.fitted(error.code, 1, highest, f"an error code, 1 to {highest}")
            codes.claim(code, f"'{name}'", error.code.at, f"both have the code {code:#04x}")
            scope.errors.resolved[name] = model.ErrorCode(**scope.entry(name, error), code=code)


def _error_or_stand_in(name: Name, scope: Scope) -> model.ErrorCode:
    """The calls can be checked without it. No result is ever taken for the stand-in's code."""
    with suppress(UnresolvedError):
        return scope.errors[name]
    return model.ErrorCode(name=str(name), doc="", since=0, basis=None, code=0)


def resolve_convention(convention: syntax.Convention, scope: Scope) -> model.Convention:
    registers = _REGISTERS[convention.arch]
    usable = [register for register in registers if register != _FRAME_POINTER]
    for register in [convention.number, *convention.args, convention.result, *convention.clobbers]:
        if register not in usable:
            scope.report.unknown(register.at, "register", register, usable)
    scope.has_unknown_registers = not set(convention.args) <= set(usable)
    for roles in [convention.number, *convention.args], [convention.result, *convention.clobbers]:
        seen: dict[str, Name] = {}
        for register in roles:
            if (first := seen.setdefault(register, register)) is not register:
                scope.report.conflict(first.at, register.at, f"{register} is used twice")
    scan = convention.scan
    if scan and not (0 <= scan.low <= scan.high <= model.ALL_ONES and scan.high - scan.low < _MAX_SCAN):
        scope.report.error(scan.at, f"the range must rise, and span at most {_MAX_SCAN} numbers")
    interrupt = re.fullmatch(r"int +\$(0x[0-9a-fA-F]{1,2}|[1-9][0-9]{0,2}) *", convention.trap)
    return model.Convention(
        vector=int(interrupt[1], 0) if interrupt else None,
        arch=convention.arch,
        trap=str(convention.trap),
        number=str(convention.number),
        arguments=tuple(map(str, convention.args)),
        result=str(convention.result),
        clobbers=tuple(register for register in registers if register in convention.clobbers),
        registers=registers,
        negates_errors=convention.error_sign == "negative",
        missing_call=_error_or_stand_in(convention.missing_call, scope),
        bad_pointer=_error_or_stand_in(convention.bad_pointer, scope),
        scan=range(scan.low, scan.high + 1) if scan else range(0),
        notes=tuple(map(str, convention.notes)),
    )


def resolve_levels(spec: syntax.Spec, scope: Scope) -> list[model.Level]:
    if len(scope.levels) > _MAX_LEVELS:
        scope.report.error(spec.written["levels"][0].at, f"a spec has at most {_MAX_LEVELS} levels")
        raise scope.report.failure()
    levels = []
    for number, level in sorted(spec.levels.items()):
        scope.fitted(number, high=_MAX_INT, what="a level's number")
        if (level.feature is None) != (number == scope.levels[0]):
            scope.report.error(level.at, "each level but the first names the 'feature' that shows it")
        with scope.part():
            feature = level.feature and scope.features.require(level.feature)
            levels.append(model.Level(int(number), str(level.doc), level.basis, feature))
    return levels or [model.Level(scope.levels[0], "Every kernel.", None, None)]


def resolve_feature(
    name: Name, feature: syntax.Feature, registers: tuple[str, ...], scope: Scope
) -> model.Feature:
    def step(source: syntax.Step, *, follows_setup: bool) -> model.Step:
        call = scope.calls[source.call]
        values: list[int | None] = [
            sum(pattern.bits for pattern in call.selector if pattern.index == index)
            for index in range(len(registers))
        ]
        for register, value in source.with_.items():
            index = scope.register(register, registers)
            if isinstance(value, Number) or follows_setup:
                values[index] = scope.fitted(value) if isinstance(value, Number) else None
            else:
                scope.report.error(register.at, "no 'setup' step comes before this one")
        is_selected = all((values[p.index] or 0) & p.mask == p.bits for p in call.selector)
        if call.returns.kind == "never" or (
            call.returns.kind == "only_on_error" and is_selected and not call.parameters
        ):
            scope.report.error(source.call.at, f"'{call.name}' would not return from this step")
        return model.Step(call, tuple(values))

    has_setup = feature.setup is not None
    probed = scope.calls[feature.probe.call]
    if feature.probe.answers is None and probed.since > scope.first_level_of.get(probed.number, probed.since):
        scope.report.error(
            feature.probe.call.at,
            f"an older kernel has the number of '{probed.name}' too, and would pass; "
            "give the probe 'answers'",
        )
    return model.Feature(
        name=str(name),
        doc=str(feature.doc),
        setup=step(feature.setup, follows_setup=False) if feature.setup else None,
        probe=step(feature.probe, follows_setup=has_setup),
        answers=None if feature.probe.answers is None else scope.fitted(feature.probe.answers),
        cleanup=step(feature.cleanup, follows_setup=has_setup) if feature.cleanup else None,
    )


def resolve_regions(spec: syntax.Spec, scope: Scope) -> list[model.Region]:
    regions = []
    ordered = sorted(spec.regions.items(), key=lambda item: item[1].start)
    for name, region in ordered:
        if region.end <= region.start:
            scope.report.error(region.end.at, f"the region '{name}' must end after it starts")
        with scope.part():
            regions.append(
                model.Region(
                    **scope.entry(name, region),
                    start=scope.fitted(region.start),
                    end=scope.fitted(region.end),
                    is_accepted=region.accepted != "never",
                    requires=scope.features.require(region.accepted)
                    if isinstance(region.accepted, Name)
                    else None,
                )
            )
    for (name, region), (next_name, following) in itertools.pairwise(ordered):
        if following.start < region.end:
            scope.report.conflict(
                region.end.at, following.start.at, f"the regions '{name}' and '{next_name}' overlap"
            )
    return regions
