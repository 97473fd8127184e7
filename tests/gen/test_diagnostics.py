import random
import re
from pathlib import Path

import pytest

import specs
from r2gen import backends
from r2gen.diagnostics import UserError
from r2gen.load import MAX_FILE_SIZE, load, load_text

FIXTURES = sorted((Path(__file__).parent / "faulty").glob("*.yaml"))
ONE_CALL = "syscalls:\n  nop: {number: 0, doc: D.}\n"


def failure_of(text):
    with pytest.raises(UserError) as caught:
        load_text(text, "spec.yaml")
    return str(caught.value)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_one_run_reports_exactly_the_marked_errors(fixture):
    text = specs.PRELUDE + fixture.read_text()
    expected, code_line = [], 0
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("#!"):
            expected.append((code_line, line.split("#! ")[1]))
        else:
            code_line = number
    found = re.findall(r"^spec\.yaml:(\d+):\d+: (.*)$", failure_of(text), re.MULTILINE)
    assert sorted((int(line), message) for line, message in found) == sorted(expected)


def test_a_diagnostic_shows_the_line_and_a_caret():
    text = specs.PRELUDE + "syscalls:\n  a: {number: 0x39, doc: Á.}\n  b: {doc: É., number: 57}\n"
    assert failure_of(text) == (
        "spec.yaml:12:24: error: 'a' and 'b' both have the number 0x39, and no fixed value tells them apart\n"
        "   12 |   b: {doc: É., number: 57}\n"
        "      |                        ^~\n"
        "spec.yaml:11:15: note: the other one is here\n"
        "   11 |   a: {number: 0x39, doc: Á.}\n"
        "      |               ^~~~\n"
        "1 error"
    )


def test_a_stray_top_level_key_hides_no_other_error():
    found = failure_of(specs.PRELUDE + "colour: red\nsyscalls:\n  delete: {number: 0, doc: D.}\n")
    assert "unknown key 'colour'" in found
    assert "'delete' is a C or C++ keyword" in found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1:1: error: the spec is empty"),
        ("just words", "1:1: error: expected a mapping, not 'just words'"),
        ("a: [1\nb: 2\n", "2:2: error: invalid YAML: did not find expected ',' or ']'"),
        ("a:\n\tb: 1\n", "2:1: note: this is a tab, and YAML indents with spaces"),
        ("a: 1\nb:\u00a02\nc: 3\n", "2:3: note: this is a no-break or other special space"),
        ("```yaml\na: 1\n```\n", "note: this Markdown fence is not YAML"),
        ("é: 1\nb: \x00\n", "2:4: error: invalid YAML: control characters are not allowed"),
        ("a: &one 1\nb: *oen\n", "2:4: error: unknown anchor 'oen'; did you mean 'one'?"),
        ("a: &loop [*loop]\n", "1:11: error: the alias 'loop' is inside the node that it names"),
        ("format: 2\nother: keys\n", "1:9: error: this r2gen reads format 1, not format 2\n"),
        (specs.PRELUDE + ONE_CALL + "---\nb: 1\n", "13:1: error: a spec is one YAML document"),
        (specs.PRELUDE.replace("format: 1\n", "") + ONE_CALL, "error: the key 'format' is missing"),
        (specs.PRELUDE + "syscalls:\n", "10:1: error: the spec has no calls"),
        (specs.PRELUDE.replace("rsi]", "rbp]") + ONE_CALL, "error: unknown register 'rbp'"),
        (specs.PRELUDE.replace("int $0x7f", "'nop\"; ud2'") + ONE_CALL, "expected one instruction"),
        ("a: " + "[" * 100_000, "the spec nests deeper than the limit of 32 levels"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_a_file_that_is_no_spec_is_refused_with_its_cause(text, message):
    assert message in failure_of(text)


def test_an_alias_bomb_is_refused_without_being_expanded():
    lines = ["a0: &a0 [x, x]"] + [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 200)]
    assert "the spec expands past the limit of 64 MiB" in failure_of("\n".join(lines))


def test_a_huge_or_wrongly_encoded_file_is_refused(tmp_path):
    path = tmp_path / "spec.yaml"
    path.write_bytes(b"#" * (MAX_FILE_SIZE + 1))
    with pytest.raises(UserError, match="larger than the limit of 16 MiB"):
        load(path)
    path.write_bytes("format: 1\ndoc: café\n".encode("cp1252"))
    with pytest.raises(UserError, match=r"spec\.yaml:2: error: the spec is not UTF-8"):
        load(path)


def test_a_long_chain_of_structs_needs_no_recursion():
    chain = [
        f"  S{n}: {{doc: D., size: 1, fields: {{a: {{offset: 0, type: S{n + 1}}}}}}}" for n in range(1500)
    ]
    last = "  S1500: {doc: D., size: 1, fields: {a: {offset: 0, type: u8}}}\n"
    abi = load_text(specs.PRELUDE + ONE_CALL + "structs:\n" + "\n".join([*chain, last]), "spec.yaml")
    assert [struct.name for struct in abi.structs[:2]] == ["S1500", "S1499"]


def slots_of(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots_of(node[key])


@pytest.mark.parametrize("path", [specs.R2, specs.LINUX], ids=lambda path: path.stem)
def test_no_mutation_of_a_spec_gives_a_traceback(path):
    chance = random.Random(1)
    outcomes = set()
    for _ in range(40):
        spec = specs.data(path)
        slots = list(slots_of(spec))
        # Many at once reach many checks, and one alone often leaves a valid spec for the back ends.
        for owner, key in chance.sample(slots, chance.choice([1, 30])):
            donor, donor_key = chance.choice([slot for slot in slots if slot[1] == key])
            value = donor[donor_key]
            owner[key] = chance.choice(
                [0, 2**64, None] if isinstance(value, dict | list) else [value, value, 0]
            )
        try:
            backends.render(load_text(specs.text_of(spec), "spec.yaml"))
            outcomes.add("valid")
        except UserError:
            outcomes.add("refused")
    assert outcomes == {"valid", "refused"}
