"""The spec against facts that were written down apart from it."""

import json
import re
from pathlib import Path

import pytest

import specs

MODEL = json.loads((specs.GENERATED / "abi.json").read_text())
UNASSIGNED = {0x06, 0x07, 0x08, 0x09, 0x0C, 0x0D, 0x0E, 0x1E}
RESERVED = {0x24, 0x25, 0x26, 0x29}
NATURALLY_ALIGNED = {
    **dict.fromkeys(["FbCaptureInfo", "FsckReport", "FileRange", "AudioWrite"], 8),
    **dict.fromkeys(["NetStats", "NetPortBinding", "NetPortTable"], 8),
    **dict.fromkeys(["TunnelConfig", "TunnelProbe"], 2),
}


def test_all_28_layouts():
    text = Path(__file__).with_name("kernel_layouts.txt").read_text()
    expected = {
        name: (int(size), NATURALLY_ALIGNED.get(name, 1), dict(re.findall(r"(\w+)=(\d+)", fields)))
        for name, size, fields in re.findall(r"^(\w+) (\d+):(.*(?:\n .*)*)", text, re.MULTILINE)
    }
    actual = {
        struct["name"]: (
            struct["size"],
            struct["align"],
            {f["name"]: str(f["offset"]) for f in struct["fields"]},
        )
        for struct in MODEL["structs"]
    }
    assert len(expected) == 28
    assert actual == expected


def test_every_number_and_the_level_that_brought_it():
    def level_of(number):
        return 3 if number > 0x3C or number in (0x19, 0x1C, 0x1D) else 2 if number > 0x38 else 1

    actual = {}
    for call in MODEL["syscalls"]:
        if call["since"]:
            actual[call["number"]] = min(call["since"], actual.get(call["number"], 3))
    assert actual == {number: level_of(number) for number in set(range(0x47)) - UNASSIGNED - RESERVED}
    assert {reserved["number"] for reserved in MODEL["reserved"]} == RESERVED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("size: 116", "size: 120", "SysInfo is declared with 120 bytes, but its fields take 116"),
        (
            "year: {offset: 5",
            "year: {offset: 6",
            "Rtc.year is at offset 6, but the fields before it end at 5",
        ),
        ("year: {offset: 5", "year: {offset: 4", "Rtc.year at offset 4 overlaps month"),
        ("earlier_sizes: {1: 20}", "earlier_sizes: {1: 24}", "24 bytes on level 1, but its fields take 20"),
    ],
)
def test_a_wrong_size_or_offset_stops_the_generator(old, new, message, tmp_path):
    (tmp_path / "spec.yaml").write_text(specs.edited(specs.R2, (old, new)))
    result = specs.r2gen("generate", tmp_path / "spec.yaml", "--out", tmp_path / "out")
    assert result.returncode == 2
    assert message in result.stderr
    assert not (tmp_path / "out").exists()
