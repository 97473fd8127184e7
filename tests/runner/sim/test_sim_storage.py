"""Host folders as r2's volumes."""

import os

import pytest
from sim_scenarios import by_level, on_each_level, run, values

READ, WRITE, RENAME, DELETE = "0x20", "0x21", "0x22", "0x23"
NOT_FOUND = 0xFE


@on_each_level
@pytest.mark.parametrize(("size", "rounded"), [(0, 0), (5, 512), (513, 1024)])
def test_floppy_reads_are_rounded_to_sectors_below_level_3(level, size, rounded, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"x" * size)
    options = ["--floppy", tmp_path, "--cd", tmp_path]
    floppy = values("call", READ, "/mnt/fat/A.TXT", "@", level=level, options=options)
    assert floppy == {"result": 0, "written": by_level(level, rounded, rounded, size)}
    assert values("call", READ, "/mnt/iso/A.TXT", "@", level=level, options=options)["written"] == size


def test_reading_changes_nothing_on_the_host(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / "a long name.txt").write_text("b")
    for path in (*tmp_path.iterdir(), tmp_path):
        os.utime(path, (1, 1))
    values("call", READ, "/mnt/fat/A.TXT", "@", options=["--floppy", tmp_path])
    assert [path.stat().st_mtime for path in (*tmp_path.iterdir(), tmp_path)] == [1, 1, 1]


@pytest.mark.parametrize(("option", "mount"), [("--floppy", "fat"), ("--cd", "iso"), ("--ramdisk", "tmp")])
@pytest.mark.parametrize("path", ["../SECRET", "LINK", "UP/SECRET"])
def test_no_path_leads_outside(option, mount, path, tmp_path):
    (tmp_path / "SECRET").write_text("secret")
    folder = tmp_path / "inside"
    folder.mkdir()
    (folder / "LINK").symlink_to(tmp_path / "SECRET")
    (folder / "UP").symlink_to(tmp_path)
    for level in (3,) if mount == "tmp" else (1, 2, 3):
        how = {"level": level, "options": [option, folder]}
        assert values("call", READ, f"/mnt/{mount}/{path}", "@", **how) == {"result": NOT_FOUND, "written": 0}
        run("call", WRITE, f"/mnt/{mount}/{path}", "@", **how)
    assert (tmp_path / "SECRET").read_text() == "secret"
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["SECRET", "inside"]


def test_only_a_proper_exit_removes_host_files(tmp_path):
    (tmp_path / "A").write_text("precious")
    assert run("delete_and_crash", "/mnt/fat/A", options=["--floppy", tmp_path]).stdout == "deleted=1\n"
    assert (tmp_path / "A").read_text() == "precious"
    values("call", DELETE, "/mnt/fat/A", "0", options=["--floppy", tmp_path])
    assert list(tmp_path.iterdir()) == []


def test_two_files_with_one_name_both_reach_the_host(tmp_path):
    (tmp_path / "A").write_text("a")
    (tmp_path / "B").write_text("b")
    values("call", RENAME, "B", "A", level=1, options=["--floppy", tmp_path])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"A": "a", "A~2": "b"}


@on_each_level
def test_level_1_sees_only_fourteen_files_of_a_subdirectory(level, tmp_path):
    (tmp_path / "sub").mkdir()
    for number in range(20):
        (tmp_path / f"sub/{number}").touch()
    listed = values("list", "/mnt/fat/SUB", level=level, options=["--floppy", tmp_path])
    assert len(listed) == by_level(level, 16, 22, 22)
    assert len(list((tmp_path / "sub").iterdir())) == 20


@pytest.mark.parametrize(("count", "size"), [(225, 0), (2, 1423 * 512 + 1)])
def test_folder_that_does_not_fit_is_refused(count, size, tmp_path):
    for number in range(count):
        (tmp_path / str(number)).write_bytes(bytes(size))
    result = run("clock", options=["--floppy", tmp_path])
    assert (result.returncode, result.stdout) == (125, "")
    assert "no room for" in result.stderr


@pytest.mark.parametrize(("level", "mount"), [(2, "/mnt/usb"), (3, "/mnt/tar")])
def test_archive(level, mount, tmp_path):
    (tmp_path / "A-Long-Name.text").write_text("abc")
    assert values("list", mount, level=level, options=["--archive", tmp_path]) == {"a-long-name.text": 3}


def test_ram_disk_comes_back(tmp_path):
    values("call", WRITE, "/mnt/tmp/new", "@", options=["--ramdisk", tmp_path])
    assert (tmp_path / "NEW").read_text() == "#" * 512


@pytest.mark.parametrize(("level", "option"), [(1, "--archive"), (2, "--ramdisk")])
def test_mount_that_the_level_lacks_is_refused(level, option, tmp_path):
    result = run("clock", level=level, options=[option, tmp_path])
    assert result.returncode == 125
    assert option in result.stderr
