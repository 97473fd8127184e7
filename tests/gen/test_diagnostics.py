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


def errors_of(text):
    return re.findall(r"^spec\.yaml:\d+:\d+: error: (.*)$", failure_of(text), re.MULTILINE)


FAULTY_STRUCT = ("size: 116", "size: 117")
FAULTY_CALL = ("type: FbInfo, dir: out}", "type: FbInfo, dir: out}\n      - {name: more, type: u9}")


@pytest.mark.parametrize(
    ("slip", "other"),
    [
        (("clobbers:", "clobber:"), FAULTY_CALL),
        (("arch: x86_64", "arch: x86"), FAULTY_STRUCT),
        (("args: [rdi, rsi, rcx]", "args: [rdi, rsl, rcx]"), FAULTY_CALL),
        (("missing_call: invalid_syscall", "missing_call: invalid_syscal"), FAULTY_CALL),
        (("basis: docs, feature: level_2", "basis: doc, feature: level_2"), FAULTY_CALL),
        (("code: 0xfc", "code: 0"), FAULTY_CALL),
        (("\nfeatures:", "\nfeature:"), FAULTY_CALL),
        (("\nsyscalls:", "\nsyscall:"), FAULTY_CALL),
        (("\ndoc: The", "\n# doc: The"), FAULTY_CALL),
    ],
    ids=lambda edit: edit[1].strip(),
)
def test_a_slip_in_what_everything_uses_is_one_error_and_hides_no_other(slip, other):
    assert len(errors_of(specs.edited(specs.R2, slip, other))) == 2


def test_an_aliased_slip_is_one_error_however_many_others_there_are():
    calls = ["  a: {number: 0, doc: D., args: &shared [{name: a, type: u63}]}"]
    calls += [f"  b{n}: {{number: {n}, doc: D., errors: {{e{n}: D.}}}}" for n in range(1, 150)]
    calls += ["  c: {number: 150, doc: D., args: *shared}"]
    errors = errors_of(specs.PRELUDE + "syscalls:\n" + "\n".join(calls))
    assert [error for error in errors if "u63" in error] == ["unknown type 'u63'; did you mean 'u64'?"]


def test_the_limits_on_levels_and_selectors_are_stated():
    levels = "".join(f"  {n}: {{doc: D.}}\n" for n in range(257))
    assert errors_of(f"{specs.PRELUDE}{ONE_CALL}levels:\n{levels}") == ["a spec has at most 256 levels"]
    calls = "".join(
        f"  c{n}: {{number: 1, doc: D., args: [{{bits: {n % 60}..{60 + n // 60}, value: 0}}]}}\n"
        for n in range(65)
    )
    assert errors_of(f"{specs.PRELUDE}syscalls:\n{calls}") == [
        "the calls of 0x01 fix more than 64 different sets of bits"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1:1: error: the spec is empty"),
        ("just words", "1:1: error: expected a mapping, not 'just words'"),
        ("a: [1\nb: 2\n", "2:2: error: invalid YAML: did not find expected ',' or ']'"),
        ("a:\n\tb: 1\n", "2:1: note: this is a tab, and YAML indents with spaces"),
        ("a: 1\nb:\u00a02\nc: 3\n", "2:3: note: this is a no-break or other special space"),
        ("a:\n  doc: Note: this.\n", "2:12: note: text with a colon needs quotes"),
        ("a:\n  doc: `this` one.\n", "2:8: note: text that starts with this needs quotes"),
        ("a:\n  b: 1\nc: 2\n  d: 3\n", "3:1: note: this line is indented less than the next"),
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
