"""The simulator's level 1 answers seeded call sequences as the real kernel does, files included."""

import itertools

import pytest

import r2build

BOOTS = 8
SEQUENCES_PER_BOOT = 40

FLOPPY = {
    "A.BIN": bytes(range(256)) * 2 + b"!",
    "A.TXT": b"alpha",
    "BIG.DAT": b"0123456789" * 500,
    "EMPTY": b"",
    "SUB/IN.TXT": b"inner",
    **{f"MANY/F{number:02}": b"many" for number in range(18)},
}
CD = {"TOP.TXT": b"top", "DIR/DEEP.TXT": b"deep" * 600}


def fill(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return folder


def observe(machine, seed, scratch):
    floppy, cd = fill(scratch / machine / "floppy", FLOPPY), fill(scratch / machine / "cd", CD)
    options = ["--solo", "--net", "user", "--floppy", floppy, "--cd", cd]
    program = r2build.program("call_sequences")
    result = r2build.run(program, str(seed), str(SEQUENCES_PER_BOOT), machine=machine, options=options)
    assert result.returncode == 0, result.stdout[-500:] + result.stderr
    files = {
        str(path.relative_to(floppy)): path.is_file() and path.read_bytes() for path in floppy.rglob("*")
    }
    return result.stdout.splitlines(), files


@pytest.mark.usefixtures("kernel")
@pytest.mark.parametrize("seed", range(1, BOOTS + 1))
def test_same_results(seed, tmp_path):
    real_calls, real_files = observe("kernel", seed, tmp_path)
    simulated_calls, simulated_files = observe("abi1", seed, tmp_path)
    assert real_calls.count("sequence") == SEQUENCES_PER_BOOT
    differences = [
        f"line {number}\n  real:      {real}\n  simulated: {simulated}"
        for number, (real, simulated) in enumerate(itertools.zip_longest(real_calls, simulated_calls), 1)
        if real != simulated
    ]
    if differences:
        pytest.fail(f"{len(differences)} calls differ:\n" + "\n".join(differences[:10]), pytrace=False)
    assert simulated_files == real_files
