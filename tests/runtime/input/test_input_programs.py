import r2build

SCENARIOS = r2build.program("input_scenarios")


def run(scenario, machine, folder, *steps):
    script = folder / "input.txt"
    script.write_text("\n".join(["expect ready", *steps]) + "\n")
    result = r2build.run(SCENARIOS, scenario, machine=machine, options=["--input", script])
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


def test_keys_arrive_decoded(machine, tmp_path):
    assert run("keys", machine, tmp_path, "type a?", "key ctrl+c", "key left", "down escape") == [
        "ready",
        "1e 97 shift=0 ctrl=0 down=1",
        "2a 0 shift=1 ctrl=0 down=1",
        "35 63 shift=1 ctrl=0 down=1",
        "1d 0 shift=0 ctrl=1 down=1",
        "2e 3 shift=0 ctrl=1 down=1",
        "cb 0 shift=0 ctrl=0 down=1",
    ]


def test_the_mouse_moves_by_nine_bits_or_is_refused(machine, tmp_path):
    if machine in ("abi1", "kernel"):
        assert r2build.run(SCENARIOS, "mouse", machine=machine).stdout == "unsupported=true\n"
        return
    steps = ["mouse 200 -130", "press left", "mouse -250 3", "release left", "click right"]
    assert run("mouse", machine, tmp_path, *steps)[:5] == [
        "ready second=false",
        "200 -130 held=0 pressed=0 released=0",
        "0 0 held=1 pressed=1 released=0",
        "-250 3 held=1 pressed=0 released=0",
        "0 0 held=0 pressed=0 released=1",
    ]


def test_an_overflow_counts_as_the_largest_movement():
    assert r2build.run(SCENARIOS, "overflow").stdout == "-256 -255 true\n"


def test_abort_ends_both_subscriptions():
    trace = r2build.run(SCENARIOS, "abort", options=["--trace"]).stderr
    assert trace.count("\nkeyboard_unsubscribe(") == 1
    assert trace.count("\nmouse_unsubscribe(") == 1
