"""The commands, and what they do to an output folder."""

import json
import shutil

import pytest

import specs
from specs import r2gen

SPEC = specs.PRELUDE + "syscalls:\n  nop: {number: 0, doc: D.}\n"
STRUCT = "structs:\n  Pair: {doc: D., size: 2, fields: {a: {offset: 0, type: u16}}}\n"


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def regenerate(text, folder):
    (folder / "spec.yaml").write_text(text)
    return r2gen("generate", folder / "spec.yaml", "--out", folder / "out")


def test_the_committed_output_is_current():
    result = r2gen("check", specs.R2, "--out", specs.GENERATED)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("stale", ["spec", "edited", "deleted"])
def test_check_finds_stale_output_and_changes_nothing(stale, tmp_path):
    output = shutil.copytree(specs.GENERATED, tmp_path / "out")
    header, spec = output / "include/r2/abi/raw.hpp", tmp_path / "spec.yaml"
    spec.write_text(specs.edited(specs.R2, *[("number: 0x46", "number: 0x47")] * (stale == "spec")))
    if stale == "edited":
        header.write_text(header.read_text().replace("0x46", "0x47"))
    if stale == "deleted":
        header.unlink()
    before = snapshot(output)
    result = r2gen("check", spec, "--out", output)
    assert result.returncode == 1
    assert f"{header}: {'missing' if stale == 'deleted' else 'out of date'}" in result.stderr
    assert snapshot(output) == before


def test_only_files_that_change_are_written(tmp_path):
    output = specs.generate(SPEC + STRUCT, tmp_path)
    before = snapshot(output)
    assert regenerate(SPEC + STRUCT, tmp_path).stdout.endswith("up to date\n")
    assert snapshot(output) == before
    regenerate(SPEC + STRUCT.replace("doc: D.", "doc: Other."), tmp_path)
    changed = {path.name for path, state in snapshot(output).items() if state != before[path]}
    assert changed == {"types.hpp", "abi.h", "abi.json", "types.md"}


def test_an_error_leaves_the_earlier_output(tmp_path):
    output = specs.generate(SPEC + STRUCT, tmp_path)
    before = snapshot(output)
    result = regenerate(SPEC + STRUCT.replace("size: 2", "size: 3"), tmp_path)
    assert result.returncode == 2
    assert "Pair is declared with 3 bytes, but its fields take 2" in result.stderr
    assert snapshot(output) == before


def test_a_write_that_fails_leaves_the_earlier_output(tmp_path):
    output = specs.generate(SPEC, tmp_path)
    (output / "docs/layouts").write_text("A file where a folder has to go.")
    before = snapshot(output)
    result = regenerate(SPEC + STRUCT, tmp_path)
    assert (result.returncode, result.stderr) == (2, f"{output}/docs/layouts: error: File exists\n")
    assert snapshot(output) == before


def test_leftovers_go_and_other_files_stay(tmp_path):
    output = specs.generate(SPEC + STRUCT, tmp_path)
    shutil.copy(output / "include/demo/abi.h", output / "include/demo/my_copy.h")
    (output / "docs/layouts/pair.svg").write_text("Redrawn by hand.")
    regenerate(SPEC.replace("name: demo", "name: renamed"), tmp_path)
    assert [path.name for path in (output / "include/demo").iterdir()] == ["my_copy.h"]
    assert not (output / "kernel/demo").exists()
    assert (output / "docs/layouts/pair.svg").read_text() == "Redrawn by hand."


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    mine = tmp_path / "out/docs/README.md"
    mine.parent.mkdir(parents=True)
    mine.write_text("Mine.")
    result = regenerate(SPEC, tmp_path)
    assert result.returncode == 2
    assert f"{mine}: error: r2gen did not write this file" in result.stderr
    assert list(snapshot(tmp_path / "out")) == [mine]


def test_a_dangling_link_of_the_users_is_never_replaced(tmp_path):
    link = tmp_path / "out/abi.json"
    link.parent.mkdir()
    link.symlink_to("not_built_yet.json")
    assert regenerate(SPEC, tmp_path).returncode == 2
    assert link.is_symlink()


def test_the_manifest_cannot_reach_outside_the_folder(tmp_path):
    output = specs.generate(SPEC, tmp_path)
    outside = shutil.copy(output / "abi.json", tmp_path / "outside.json")
    with (output / ".r2gen-files").open("a") as manifest:
        manifest.write(f"../outside.json\n{outside}\n")
    assert regenerate(SPEC, tmp_path).returncode == 0
    assert outside.exists()


def test_model_prints_json():
    model = json.loads(r2gen("model", specs.R2).stdout)
    assert {"name": "list_dir", "number": 0x2D} in [
        {k: c[k] for k in ("name", "number")} for c in model["syscalls"]
    ]
    (rtc,) = [struct for struct in model["structs"] if struct["name"] == "Rtc"]
    assert (rtc["size"], rtc["fields"][-1]["name"], rtc["fields"][-1]["offset"]) == (7, "year", 5)


def test_a_missing_spec_is_one_line(tmp_path):
    result = r2gen("check", tmp_path / "none.yaml")
    assert (result.returncode, result.stderr) == (
        2,
        f"{tmp_path}/none.yaml: error: No such file or directory\n",
    )


def test_diff_fails_only_on_a_break(tmp_path):
    (tmp_path / "old.yaml").write_text(SPEC)
    (tmp_path / "new.yaml").write_text(SPEC + "  more: {number: 1, doc: D.}\n")
    added = r2gen("diff", tmp_path / "old.yaml", tmp_path / "new.yaml")
    assert (added.returncode, added.stdout) == (
        0,
        "compatible: more is new [call-added]\n0 breaking, 1 compatible\n",
    )
    removed = r2gen("diff", tmp_path / "new.yaml", tmp_path / "old.yaml")
    assert (removed.returncode, removed.stdout.splitlines()[0]) == (
        1,
        "breaks binaries: more is gone [call-removed]",
    )
