import pytest

import r2build

BEFORE = "earliest early +global +thread +local "
AFTER = "-thread atexit -local -global last"


def lifetime(machine, *args):
    return r2build.run(r2build.program("lifetime"), *args, machine=machine)


@pytest.mark.parametrize(
    ("action", "output", "status"),
    [
        ("return", AFTER, 3),
        ("exit", AFTER, 4),
        ("quick", "quick", 5),
        ("alignment", f"misaligned by 0 {AFTER}", 3),
        ("deep", AFTER, 3),
        ("full", f"bad_alloc {AFTER}", 3),
        ("wide", f"wíde 12 {AFTER}", 3),
    ],
)
def test_order_of_construction_and_destruction(machine, action, output, status):
    result = lifetime(machine, action)
    assert (result.stdout.rstrip("\n"), result.returncode) == (BEFORE + output, status), result.stderr


@pytest.mark.parametrize("action", ["overflow", "overflow-task"])
def test_the_canary_reports_an_overflow_once(machine, action):
    result = lifetime(machine, action)
    assert result.stdout.count("stack overflow") == 1
    assert "unnoticed" not in result.stdout
    assert result.returncode == 134
