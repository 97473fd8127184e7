"""The same facts give the same output, however the YAML is written."""

import json
import random

import jsonschema
import pytest

import specs
from r2gen import backends
from r2gen.diagnostics import UserError
from r2gen.load import load, load_text

TEXT = specs.R2.read_text(encoding="utf-8")
SCHEMA = specs.R2.with_name("syscalls.schema.json")


def shuffled(node, chance):
    if isinstance(node, dict):
        return {key: shuffled(node[key], chance) for key in chance.sample(list(node), len(node))}
    return [shuffled(item, chance) for item in node] if isinstance(node, list) else node


FORMS = {
    "crlf": lambda: TEXT.replace("\n", "\r\n"),
    "bom": lambda: "\ufeff" + TEXT,
    "no_last_newline": lambda: TEXT.rstrip(),
    "trailing_blanks": lambda: TEXT.replace("\n", "  \n"),
    "document_markers": lambda: f"%YAML 1.2\n---\n{TEXT}...\n",
    "block_without_anchors": lambda: specs.text_of(specs.data(specs.R2), default_flow_style=False, width=40),
    "flow": lambda: specs.text_of(specs.data(specs.R2), default_flow_style=True),
    "json": lambda: json.dumps(specs.data(specs.R2)),
    "shuffled_keys": lambda: specs.text_of(shuffled(specs.data(specs.R2), random.Random(7))),
    "literal_blocks": lambda: TEXT.replace(">-", "|"),
}


@pytest.fixture(scope="module")
def clean_output():
    return backends.render(load(specs.R2))


@pytest.mark.parametrize("form", FORMS)
def test_output_does_not_depend_on_the_form(form, clean_output, tmp_path):
    path = tmp_path / "another name.yml"
    path.write_bytes(FORMS[form]().encode())
    assert backends.render(load(path)) == clean_output


def test_implicit_typing_changes_no_name_and_no_number():
    abi = load_text(
        specs.PRELUDE
        + """
enums:
  Switch: {doc: 1.10, type: u32, values: {on: 0x10, off: 1_000, no: 0b11, null: 0o17, y: "7", e5: 0}}
syscalls:
  yes: {number: 0X2D, doc: 12:30}
""",
        "spec.yaml",
    )
    values = {member.name: member.value for member in abi.enums[0].members}
    assert values == {"on": 16, "off": 1000, "no": 3, "null": 15, "y": 7, "e5": 0}
    assert (abi.enums[0].doc, abi.calls[0].name, abi.calls[0].number, abi.calls[0].doc) == (
        "1.10",
        "yes",
        45,
        "12:30",
    )


def test_the_committed_schema_is_current():
    assert SCHEMA.read_text() == specs.r2gen("schema").stdout, "run: make generate"


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(SCHEMA.read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("path", [specs.R2, specs.LINUX], ids=lambda path: path.stem)
def test_the_schema_accepts_valid_specs(path, validator):
    assert list(validator.iter_errors(specs.data(path))) == []


@pytest.mark.parametrize(
    "change",
    [{"nubmer": 1}, {"number": "many"}, {"returns": "sometimes"}, {"args": [{"dir": "up"}]}, {"doc": []}],
)
def test_the_schema_refuses_what_the_validator_refuses(change, validator):
    spec = specs.data(specs.LINUX)
    spec["syscalls"]["getpid"].update(change)
    assert not validator.is_valid(spec)
    with pytest.raises(UserError):
        load_text(specs.text_of(spec), "spec.yaml")
