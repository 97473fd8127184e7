import pytest

import r2build
import specs
from r2gen import diff
from r2gen.diff.rules import IMPACT_OF
from r2gen.load import load, load_text

CURRENT = load(specs.R2)
NEW_CALL = "syscalls:\n  net_disk_query: {number: 0x47, doc: D., since: 3, returns: {magic: 0x52324e44}}\n"
X = "      - {reg: rdi, bits: 16..31, name: x, type: u16}\n"
Y = "      - {reg: rdi, bits: 0..15, name: y, type: u16}\n"
PRINT = "count: length, stops_at_nul: true}\n      - {reg: rsi, name: length"
RATE = "name: rate, type: SampleRate}\n"
FSCK = "      - {reg: rsi, name: report, type: FsckReport, dir: out}\n    trial: safe"


def variant(*edits):
    return load_text(specs.edited(specs.R2, *edits), "variant.yaml")


def rules(old, new):
    return {change.rule for change in diff.compare(old, new)}


def test_history_task_info_grew():
    old = variant(("size: 28\n    earlier_sizes: {1: 20}", "size: 20"), ("      rip: {", "      # rip: {"))
    assert diff.summary(diff.compare(old, CURRENT)).splitlines() == [
        "breaks binaries: TaskInfo had 20 bytes and has 28 [struct-size-changed]",
        "compatible: TaskInfo.rip is new [field-added]",
        "1 breaking, 1 compatible",
    ]


def test_history_r9_became_a_clobber():
    (change,) = diff.compare(variant(("clobbers: [rcx, r9]", "clobbers: [rcx]")), CURRENT)
    assert (change.rule, change.message, change.is_breaking) == (
        "clobber-added",
        "a call now overwrites r9",
        True,
    )


def test_history_the_number_moved_from_rdx_to_rax():
    assert rules(variant(("number: rax", "number: rdx")), CURRENT) == {"convention-changed"}


def test_history_exit_swapped_its_arguments():
    assert rules(variant(("{reg: rsi, name: code", "{reg: rdi, name: code")), CURRENT) == {"argument-moved"}


def test_history_a_call_was_renumbered():
    (change,) = diff.compare(variant(("number: 0x1f", "number: 0x1e")), CURRENT)
    assert (change.rule, change.message) == ("call-renumbered", "stop_speaker was 0x1e and is 0x1f")


def test_history_a_call_was_added():
    (change,) = diff.compare(CURRENT, variant(("syscalls:\n", NEW_CALL)))
    assert (change.rule, change.is_breaking) == ("call-added", False)


def test_docs_are_no_change():
    assert (
        diff.summary(diff.compare(CURRENT, variant(("Ends the calling program.", "Quits."))))
        == "no ABI changes"
    )


# An edit, the rules that it meets, and those that undoing it meets.
CASES = [
    ("name: r2", "name: r3", "abi-renamed", "abi-renamed"),
    ("[rcx, r9]", "[rcx, r9, r11]", "clobber-added", "clobber-removed"),
    ("[rdi, rsi, rcx]", "[rdi, rsi, rcx, r8]", "argument-register-added", "convention-changed"),
    ("int $0x7f", "int $127", "", None),
    ("level_3}\n", "net_stats}\n", "probe-changed", None),
    ("  scaled_capture:", "  resized_capture:", "feature-renamed", None),
    ("  vram:", "  vga:", "region-renamed", None),
    ("  sector_size:", "  block_size:", "constant-renamed", None),
    ("  TcpFlags:", "  TcpBits:", "enum-renamed", None),
    ("levels:\n", "levels:\n  4: {doc: D., feature: tunnel}\n", "level-added", "level-removed"),
    ("features:\n", "features:\n  f: {doc: D., probe: {call: ticks}}\n", "feature-added", "feature-removed"),
    (
        "regions:\n",
        "regions:\n  r: {doc: D., start: 1, end: 2, accepted: never}\n",
        "region-added",
        "region-removed",
    ),
    ("end: 0x00a10000", "end: 0x00a20000", "region-grown", "region-changed"),
    ("\nerrors:\n", "\nerrors:\n  e: {code: 2, doc: D.}\n", "error-added", "error-removed"),
    ("code: 0xf9", "code: 0xf8", "error-value-changed", "error-value-changed"),
    (
        "constants:\n",
        "constants:\n  c: {type: u8, value: 1, doc: D.}\n",
        "constant-added",
        "constant-removed",
    ),
    ("u32, value: 512", "u64, value: 1024", "constant-changed constant-type-changed", None),
    ("enums:\n", "enums:\n  E: {type: u8, values: {a: 1}, doc: D.}\n", "enum-added", "enum-removed"),
    ("dead: 5}", "dead: 5, zombie: 6}", "enumerator-added", "enumerator-removed"),
    ("dead: 5}", "gone: 5}", "enumerator-renamed", None),
    ("dead: 5}", "dead: 6}", "enumerator-value-changed", None),
    ("`TcpHeader`.\n    type: u8", "`TcpHeader`.\n    type: u16", "enum-type-changed", None),
    ("type: u8\n    flags: true", "type: u8", "enum-flags-removed", "enum-flags-added"),
    (
        "structs:\n",
        "structs:\n  S: {doc: D., size: 1, fields: {a: {offset: 0, type: u8}}}\n",
        "struct-added",
        "struct-removed",
    ),
    ("  IcmpHeader:\n", "  EchoHeader:\n", "struct-renamed", None),
    ("size: 16\n    packed: true", "size: 16", "struct-alignment-changed", None),
    ("      pitch:", "      stride:", "field-renamed", None),
    ("dx: {offset: 1, type: u8", "dx: {offset: 1, type: i8", "field-type-changed", None),
    ("type: MouseFlags", "type: u8", "field-spelling-changed", None),
    ("count: 3, text: spaces", "count: 3, text: nul", "field-text-changed", None),
    (
        "day: {offset: 3, type: u8, doc: From 1.}\n      month: {offset: 4",
        "day: {offset: 4, type: u8}\n      month: {offset: 3",
        "field-moved",
        None,
    ),
    (
        "      flags: {offset: 16,",
        "      pad: {offset: 16,",
        "field-removed spare-bytes-changed",
        "field-added spare-bytes-changed",
    ),
    (
        "reserved: {offset: 18, type: u8, count: 6}",
        "label: {offset: 18, type: u8}\n      reserved: {offset: 19, type: u8, count: 5}",
        "field-added spare-bytes-changed",
        "field-removed spare-bytes-changed",
    ),
    ("type: FsFormat}", "type: FsType}", "field-type-changed", None),
    ("text_length: name_len", "text_length: is_dir", "field-text-changed", None),
    ("type: u64, since: 2", "type: u64, since: 3", "field-level-raised", "field-level-lowered"),
    ("  run_flat: {number: 0x29", "  run_flat: {number: 0x06", "reservation-changed", None),
    ("  run_flat:", "  run_raw:", "reservation-renamed", None),
    ("reserved:\n", "reserved:\n  r: {number: 6, doc: D.}\n", "reservation-added", "reservation-removed"),
    ("  stop_speaker:", "  silence:", "call-renamed", None),
    ("{reg: rdi, value: 6}", "{reg: rdi, value: 7}", "call-selector-changed", None),
    (
        "speaker.\n    since: 1",
        "speaker.\n    since: 2",
        "call-level-raised call-errors-changed",
        "call-level-lowered call-errors-changed",
    ),
    ("  fsck:\n", "  fsck:\n    unsafe: Why.\n", "call-safety-changed", None),
    ("  kill:\n", "  kill:\n    requires: level_2\n", "call-guard-changed", None),
    ("magic: 0x52325748}", "magic: 0x52325749}", "result-changed", None),
    (
        FSCK,
        "      - {reg: rdi, name: drive, type: u8}\n" + FSCK.split("\n")[0],
        "argument-added",
        "argument-removed",
    ),
    ("name: rate,", "name: hertz,", "argument-renamed", None),
    ("range: 20..20000", "range: 20..10000", "argument-narrowed", "argument-widened"),
    ("type: cstr, max: 12", "type: cstr, max: 255", "argument-widened", "argument-narrowed"),
    ("name: stats, type: NetStats", "name: stats, type: FsStat", "argument-type-changed", None),
    ("dir: out, count: 64}", "dir: out, count: 128}", "buffer-grown", "buffer-shrunk"),
    ("count: width * height}", "count: width * height * 2}", "buffer-extent-changed", None),
    ("type: NetConfig, dir: in", "type: NetConfig, dir: inout", "pointer-direction-changed", None),
    (
        "type: Rtc, dir: out",
        "type: Rtc, dir: out, zeroed: true",
        "pointer-contract-changed",
        "pointer-checks-changed",
    ),
    ("inout, retained: true", "inout", "pointer-contract-changed", None),
    ("dir: in, checked: false", "dir: in", "pointer-checks-changed", "pointer-contract-changed"),
    ("optional: true, verify: true", "optional: true", "pointer-checks-changed", None),
    ("dir: in, count: 512}", "dir: in, count: 256}", "buffer-extent-changed", "buffer-grown"),
    ("min: 512", "min: 256", "buffer-shrunk", "buffer-grown"),
    ("count: width * height}", "count: height * width}", "", None),
    ("max: 1514", "max: 1600", "argument-widened", "argument-narrowed"),
    ("plus: 42}", "plus: 42}\n          - {plus: 60}", "argument-widened", "buffer-extent-changed"),
    ("name: colour, type: u32", "name: colour, type: u64", "argument-widened", "argument-narrowed"),
    ("name: mode, type: VideoMode", "name: mode, type: TaskStatus", "argument-type-changed", None),
    ("type: u8, max: 64", "type: u8, max: 32", "result-narrowed", "result-changed"),
    (PRINT, PRINT.replace("length", "size"), "argument-renamed", None),
    (
        RATE,
        RATE + "      - {name: info, type: Rtc, dir: in, optional: true}\n",
        "optional-argument-added",
        "argument-removed",
    ),
    (X + Y, Y + X, "signature-changed", None),
]


@pytest.mark.parametrize(("old", "new", "forwards", "backwards"), CASES, ids=[case[2] for case in CASES])
def test_rule(old, new, forwards, backwards):
    changed = variant((old, new))
    assert rules(CURRENT, changed) == set(forwards.split())
    assert rules(changed, CURRENT) == set((forwards if backwards is None else backwards).split())


def test_an_error_keeps_its_identity_under_a_new_name():
    renamed = load_text(specs.R2.read_text().replace("file_not_found", "not_found"), "variant.yaml")
    assert rules(CURRENT, renamed) == {"error-renamed"}


def test_a_reserved_number_may_go_only_to_the_call_it_was_kept_for():
    def given_to(name):
        return variant(
            ("  run_flat: {", "  #"), ("syscalls:\n", f"syscalls:\n  {name}: {{number: 0x29, doc: D.}}\n")
        )

    assert rules(CURRENT, given_to("run_flat")) == {"call-added"}
    assert rules(CURRENT, given_to("other")) == {"call-added", "reserved-number-reused"}


def test_the_manual_lists_every_rule_under_its_impact():
    lines = (r2build.SOURCE / "docs/r2gen.md").read_text().splitlines()
    for rule, impact in IMPACT_OF.items():
        assert any(line.startswith(f"| {impact.value} |") and f"`{rule}`" in line for line in lines), rule
