"""The resolved model as JSON, for tools in other languages."""

import json
from typing import Any

from r2gen import model
from r2gen.frontend.syntax import FORMAT_VERSION
from r2gen.output import MARK

_Json = dict[str, Any]


def render(abi: model.Abi) -> dict[str, str]:
    return {"abi.json": dumps(abi)}


def dumps(abi: model.Abi) -> str:
    """One line for each entry: it diffs well, and Python's fast encoder does not indent."""
    sections = []
    for key, value in _abi(abi).items():
        is_list = isinstance(value, list) and value
        text = "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]" if is_list else json.dumps(value)
        sections.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(sections) + "\n}\n"


def _abi(abi: model.Abi) -> _Json:
    convention = abi.convention
    return {
        "generator": MARK,
        "format": FORMAT_VERSION,
        "name": abi.name,
        "doc": abi.doc,
        "convention": {
            "arch": convention.arch,
            "trap": convention.trap,
            "number": convention.number,
            "args": convention.arguments,
            "result": convention.result,
            "clobbers": convention.clobbers,
            "error_sign": "negative" if convention.negates_errors else "positive",
            "missing_call": convention.missing_call.name,
            "bad_pointer": convention.bad_pointer.name,
            "notes": convention.notes,
        },
        "levels": [vars(level) for level in abi.levels],
        "features": [_feature(feature) for feature in abi.features],
        "regions": [_entry(r, start=r.start, end=r.end, accepted=r.acceptance) for r in abi.regions],
        "errors": [_entry(error, code=error.code) for error in abi.errors],
        "constants": [_entry(c, type=c.type.name, value=c.value) for c in abi.constants],
        "enums": [
            _entry(e, type=e.base.name, flags=e.is_flags, values=[vars(member) for member in e.members])
            for e in abi.enums
        ],
        "structs": [_struct(struct) for struct in abi.structs],
        "reserved": [{**vars(reserved), "answers": reserved.answers.name} for reserved in abi.reserved],
        "syscalls": [_call(call) for call in abi.calls],
    }


def _entry(entry: model.Entry, **particulars: object) -> _Json:
    return {"name": entry.name, **particulars, "since": entry.since, "basis": entry.basis, "doc": entry.doc}


def _feature(feature: model.Feature) -> _Json:
    steps = {"setup": feature.setup, "probe": feature.probe, "cleanup": feature.cleanup}
    return {
        "name": feature.name,
        **{key: step and {"call": step.call.name, "args": step.registers} for key, step in steps.items()},
        "answers": feature.answers,
        "doc": feature.doc,
    }


def _struct(struct: model.Struct) -> _Json:
    fields = [
        {"name": f.name, "offset": f.offset, "size": f.size, **vars(f), "type": f.type.name}
        for f in struct.fields
    ]
    sizes = [{"since": level, "size": size} for level, size in struct.sizes.items()]
    return _entry(
        struct, size=struct.size, align=struct.align, packed=struct.is_packed, sizes=sizes, fields=fields
    )


def _call(call: model.Call) -> _Json:
    returns = call.returns
    entry = _entry(
        call,
        number=call.number,
        wrapper=call.wrapper_name,
        requires=call.requires,
        unsafe=call.unsafe,
        args=[_argument(argument) for argument in call.arguments],
        returns={
            "kind": returns.kind,
            "type": returns.type and returns.type.name,
            "buffer": returns.buffer and returns.buffer.name,
            "valid": [returns.valid.start, returns.valid.stop - 1] if returns.valid else None,
            "failure": returns.failure,
            "inverted": returns.is_inverted,
        },
        errors={error.name: cause for error, cause in call.errors.items()},
        notes=call.notes,
    )
    return entry if call.is_implemented else {**entry, "since": None}


def _argument(argument: model.Argument) -> _Json:
    place = argument.place
    if isinstance(place, model.InRegister):
        where: _Json = {"reg": place.register, "bits": [place.shift, place.shift + place.width - 1]}
    else:
        where = {"field": place.field.name}
    if isinstance(argument, model.Fixed):
        return {"kind": "fixed", **where, "value": argument.value}
    common: _Json = {
        "kind": type(argument).__name__.lower(),
        "name": argument.name,
        **where,
        "doc": argument.doc,
    }
    if isinstance(argument, model.Request):
        return {
            **common,
            "type": argument.type.name,
            "carries": [_argument(field) for field in argument.carries],
        }
    if isinstance(argument, model.Value):
        limits = [argument.low, argument.high]
        return {**common, "type": argument.type.name, "range": limits, "length_of": argument.length_of}
    common.update(optional=argument.is_optional, checked=argument.is_checked, verify=argument.is_verified)
    if isinstance(argument, model.String):
        return {**common, "max": argument.max}
    return {
        **common,
        "type": argument.type.name,
        "dir": argument.direction,
        **_extent(argument.extent),
        "zeroed": argument.is_zeroed,
        "untouched": argument.untouched,
        "retained": argument.is_retained,
        "measured": argument.is_measured,
        "stops_at_nul": argument.stops_at_nul,
    }


def _extent(extent: model.Extent) -> _Json:
    def peek(at: model.Peek | None) -> _Json | None:
        return {"offset": at.offset, "type": at.type.name} if at else None

    match extent:
        case model.Single():
            return {"count": None}
        case model.FixedCount(count):
            return {"count": count}
        case model.Unknown(least):
            return {"count": "unknown", "min": least}
        case model.Framed(cases, most):
            framing = [
                {"tag": peek(c.tag), "is": c.tag_value, "length": peek(c.length), "plus": c.plus}
                for c in cases
            ]
            return {"framing": framing, "max": most}
    return {"count": str(extent)}
