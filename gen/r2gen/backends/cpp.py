"""The C++ binding."""

from dataclasses import dataclass

from r2gen import model, naming
from r2gen.backends import cpp_types, cpp_wrapper, trap
from r2gen.backends.c_text import literal
from r2gen.backends.templating import fill


@dataclass
class _AcceptedSpan:
    start: int
    end: int
    requires: str | None


def render(abi: model.Abi) -> dict[str, str]:
    calls = sorted(abi.calls, key=cpp_wrapper.asks_another_call)
    values: dict[str, dict[str, object]] = {
        "raw": {"trap": trap.plan(abi.convention)},
        "error": {"errors": [*abi.errors, *model.BINDING_ERRORS]},
        "unaligned": {},
        "arguments": {},
        "detail": {},
        "types": {"spell": cpp_types.spell, "member": _member, "text_of": _text_of},
        "layout_checks": {
            "checks": [layout_checks(struct, struct.name, "alignof") for struct in abi.structs]
        },
        "features": {"step": _step, "has_failed": _has_failed, "spans": _accepted_spans(abi.regions)},
        "calls": {"wrappers": [cpp_wrapper.plan(call, abi.convention) for call in calls]},
        "call_table": {},
    }
    files = {
        f"include/{abi.name}/abi/{name}.hpp": fill(f"cpp/{name}.hpp", abi, **v) for name, v in values.items()
    }
    return {**files, f"include/{abi.name}/abi.hpp": fill("cpp/abi.hpp", abi)}


def layout_checks(
    struct: model.Struct, spelt: str, alignof: str
) -> tuple[model.Struct, list[tuple[str, str]]]:
    """The conditions that pin a layout down, with their messages, in words that C and C++ share."""
    name = struct.name
    checks = [
        (f"sizeof({spelt}) == {struct.size}", f"{name} must be {struct.size} bytes"),
        (f"{alignof}({spelt}) == {struct.align}", f"{name} must have alignment {struct.align}"),
    ]
    for field in struct.fields:
        member = f"{spelt}::{field.name}" if spelt == name else f"(({spelt}*)0)->{field.name}"
        checks += [
            (
                f"offsetof({spelt}, {field.name}) == {field.offset}",
                f"{name}::{field.name} must be at offset {field.offset}",
            ),
            (f"sizeof({member}) == {field.size}", f"{name}::{field.name} must have width {field.size}"),
        ]
    return struct, checks


def _member(struct: model.Struct, field: model.Field) -> str:
    needs_alignment = not struct.is_packed and cpp_types.is_big_endian(field.type)
    alignment = f"alignas({field.type.align}) " if needs_alignment else ""
    return f"{alignment}{cpp_types.field_type(struct, field)} {field.name}"


def _text_of(field: model.Field) -> str:
    if field.text_length:
        return f"detail::counted_text({field.name}, {field.text_length})"
    return f"detail::{'padded' if field.text == 'spaces' else 'terminated'}_text({field.name})"


def _step(step: model.Step) -> str:
    registers = ["setup" if value is None else literal(value) for value in step.registers]
    return f"raw::trap({', '.join([f'raw::number::{step.call.name}', *registers])})"


def _has_failed(setup: model.Step) -> str:
    returns = setup.call.returns
    is_failure = "" if returns.failure is None else f"setup == {literal(returns.failure)}"
    return " || ".join(filter(None, [is_failure, cpp_wrapper.outside_valid("setup", returns)]))


def _accepted_spans(regions: tuple[model.Region, ...]) -> list[str]:
    """A test for each run of accepted regions, with those that need no probe first."""
    spans: list[_AcceptedSpan] = []
    for region in regions:
        if not region.is_accepted:
            continue
        if spans and (spans[-1].end, spans[-1].requires) == (region.start, region.requires):
            spans[-1].end = region.end
        else:
            spans.append(_AcceptedSpan(region.start, region.end, region.requires))
    spans.sort(key=lambda span: span.requires is not None)
    return [
        f"if (Region{{{span.start:#x}, {span.end:#x}}}.contains(pointer, size)) return "
        + (f"{naming.feature_test(span.requires)}();" if span.requires else "true;")
        for span in spans
    ]
