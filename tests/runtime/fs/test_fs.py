"""Makes a disk for each group of cases, runs them, and checks from outside what the disk then holds."""

import re

import pytest

import r2build

CASES = r2build.program("fs_cases")
SIMULATED = ["abi1", "abi2", "abi3"]
CLUSTERS = 2847


def pattern(size):
    return bytes(at % 251 for at in range(size))


def make(folder, files):
    """A name that ends in a slash is an empty directory."""
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(data)
    return folder


def contents(folder):
    return {
        str(path.relative_to(folder)) + ("/" if path.is_dir() else ""): b""
        if path.is_dir()
        else path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() or not any(path.iterdir())
    }


def is_level_1(machine):
    return machine in ("abi1", "kernel")


@pytest.fixture
def run(tmp_path_factory):
    """Gives the result, and the floppy's files afterwards."""

    def run(program, *args, machine, files, options=()):
        floppy = make(tmp_path_factory.mktemp("floppy"), files)
        cd = make(tmp_path_factory.mktemp("cd"), {"DOCS/GUIDE.TXT": b"guide", "DOCS/README": b"bare"})
        options = ["--floppy", floppy, "--cd", cd, *options]
        return r2build.run(program, *args, machine=machine, options=options, timeout=400), contents(floppy)

    return run


@pytest.fixture
def run_cases(run):
    def run_cases(tag, machine, files):
        # The kernel's clock and shell would take two thirds of the time.
        options = ["--solo"] if tag != "shared" else []
        result, after = run(CASES, f"[{tag}]", machine=machine, files=files, options=options)
        assert "All tests passed" in result.stdout, result.stdout + result.stderr
        return after

    return run_cases


def test_reading(machine, run_cases):
    files = {f"S{size}.BIN": pattern(size) for size in (0, 5, 512, 513, 70_000)}
    files |= {"SUB/DEEP/NOTE.TXT": b"deep", "DIR.EXT/IN.TXT": b"in", "LONGNAME/" * 4 + "FAR.TXT": b"far"}
    assert run_cases("read", machine, files) == files


def test_storing_one_sector(machine, run_cases):
    files = {
        "EMPTY.BIN": b"",
        "PART.BIN": b"p" * 100,
        "LONG.BIN": pattern(2000),
        "KEEP.TXT": b"keep",
        "SUB/OLD.TXT": b"old",
    }
    assert run_cases("sector", machine, files) == {
        "NEW.BIN": pattern(512),
        "EMPTY.BIN": b"e" * 512,
        "PART.BIN": b"p" * 512,
        "LONG.BIN": b"edit" + pattern(512)[4:],
        "KEEP.TXT": b"keep",
        "SUB/NEW.BIN": b"s" * 512,
        "SUB/OLD.TXT": b"r" * 512,
        "STDIO.BIN": b"left" + b"right".rjust(508),
    }


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_level_1_refuses_other_lengths(machine, run_cases):
    files = {"KEEP.TXT": b"keep", "SUB/": b""}
    assert run_cases("level1", machine, files) == files


@pytest.mark.parametrize("machine", ["abi2", "abi3"])
def test_ranged_writing(machine, run_cases):
    assert run_cases("ranged", machine, {}) == {"KEEP.TXT": b"keep", "ONE.TXT": b"1", "TEXT.TXT": b"one"}


@pytest.mark.parametrize("machine", SIMULATED)
def test_against_a_model(machine, run_cases):
    run_cases("model", machine, {})


def test_names(machine, run_cases):
    kept = {"A.DIR/IN.TXT": b"in", "A.ELF": b"elf", "LONGNAME.TXT": b"long", "SUB/B.DAT": b"dat"}
    files = kept | {"A.TXT": b"txt", "SUB/B.TXT": b"b", "FROM.TXT": b"from", "TO.TXT": b"to"}
    assert run_cases("names", machine, files) == kept | {"SUB/C.TXT": b"b", "TO.TXT": b"from"}


def test_the_shared_working_directory(machine, run_cases):
    after = run_cases("shared", machine, {"ONE/WHERE.TXT": b"one", "TWO/WHERE.TXT": b"two"})
    assert after == {"ONE/WHERE.TXT": b"one", "TWO/HERE.TXT": b"two"}


def numbered(count, folder=""):
    return {f"{folder}F{number:02}.TXT": pattern(number) for number in range(count)}


def test_crowded_directories(machine, run_cases):
    files = numbered(80) | numbered(20, "A/")
    assert run_cases("crowded", machine, files) == files


def test_the_first_16_slots(machine, run_cases):
    expected = numbered(20) | {"F18.TXT": b"t" * 512}
    del expected["F01.TXT"]
    if machine == "abi3":
        expected |= {"NEW.TXT": b"n" * 512, "F19.TXT": b"o" * 512}
    assert run_cases("slots", machine, numbered(20)) == expected


def filled_up_to(cluster, machine, run, files):
    """Adds a file after which `cluster` is the first free one, whatever else r2run puts there."""
    files = files | {"FILLER.BIN": b"f" * 512}
    result, _ = run(CASES, "[next_cluster]", machine=machine, files=files, options=["--solo"])
    free = int(re.search(r"next cluster (\d+)", result.stdout)[1])
    return files | {"FILLER.BIN": b"f" * 512 * (1 + cluster - free)}


def test_a_full_disk(machine, run, run_cases):
    files = filled_up_to(2 + CLUSTERS, machine, run, {"RECORD.DAT": b"o" * 512})
    record = b"n" if is_level_1(machine) else b"o"
    assert run_cases("full", machine, files) == files | {"RECORD.DAT": record * 512}


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_clusters_that_level_1_damages(machine, run, run_cases):
    files = filled_up_to(2389 - 2, machine, run, {})
    assert run_cases("cluster", machine, files) == files | {"ONE.DAT": b"1" * 512, "TWO.DAT": b"x" * 512}


def test_files_left_open_at_exit(machine, run):
    result, after = run(r2build.program("fs_endings"), machine=machine, files={"KEEP.TXT": b"keep"})
    expected = {"KEEP.TXT": b"keep", "SECTOR.TXT": b"s" * 512}
    if is_level_1(machine):
        loss = "/mnt/fat/SHORT.TXT was not saved: this kernel can store only files of exactly 512 bytes\n"
        assert (result.stdout, after) == (loss, expected)
    else:
        assert (result.stdout, after) == ("", expected | {"SHORT.TXT": b"short"})


@pytest.mark.parametrize("machine", ["abi2", "abi3"])
def test_a_flush_at_exit_that_finds_the_disk_full_is_reported_once(machine, run):
    files = filled_up_to(2 + CLUSTERS, machine, run, {"KEEP.TXT": b"keep"})
    result, after = run(r2build.program("fs_endings"), machine=machine, files=files)
    reported = re.findall(r"/mnt/fat/(\S+) was not saved: ", result.stdout)
    assert sorted(reported) == ["SECTOR.TXT", "SHORT.TXT"]
    assert after["KEEP.TXT"] == b"keep"


@pytest.mark.parametrize("machine", SIMULATED)
@pytest.mark.parametrize("call", ["rename", "delete_file", "list_dir"])
def test_a_replacement_that_fails_at_any_step_leaves_a_whole_copy(machine, call, run):
    old, new = b"old", b"n" * 512
    for step in range(1, 200):
        options = ["--inject", f"{call}={'failed' if call == 'list_dir' else 'filesystem_error'}@{step}"]
        files = {"NEW.TXT": new, "TO.ELF": b"bystander", "TO.TXT": old}
        result, after = run(
            r2build.example("files"),
            "cp",
            "NEW.TXT",
            "TO.TXT",
            machine=machine,
            files=files,
            options=[*options, "--trace"],
        )
        assert (after.pop("NEW.TXT"), after.pop("TO.ELF")) == (new, b"bystander")
        assert result.returncode in (0, 1), result.stderr
        if result.returncode == 0:
            assert after == {"TO.TXT": new}
        else:
            assert after.get("TO.TXT") in (old, new), (step, after)
        if len(re.findall(rf"\b{call}\(", result.stderr)) < step:
            break
    assert 1 < step < 199


def test_the_file_tool(run):
    files = {}
    for line, status, output in [
        ("mkdir notes", 0, ""),
        ("write notes/a.txt one two", 0, ""),
        ("append notes/a.txt three", 0, ""),
        ("cp notes/a.txt b.txt", 0, ""),
        ("resize b.txt 3", 0, ""),
        ("mv b.txt notes/c.txt", 0, ""),
        ("cat notes/a.txt", 0, "one two\nthree\n"),
        ("ls notes", 0, "        14  A.TXT\n         3  C.TXT\n"),
        ("rm notes", 1, "files rm: Directory not empty\n"),
        ("resize notes/c.txt 3x", 1, "files resize: Invalid argument\n"),
        ("rm notes/a.txt", 0, ""),
        ("fsck", 0, "0 errors, 0 cross-linked clusters\n"),
    ]:
        result, files = run(r2build.example("files"), *line.split(), machine="abi3", files=files)
        assert (result.returncode, result.stdout) == (status, output), line
    assert files == {"NOTES/C.TXT": b"one"}
