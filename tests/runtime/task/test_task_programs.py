import re

import pytest

import r2build

SCENARIOS = r2build.program("task_scenarios")
EXAMPLE = r2build.example("tasks")


def test_ten_thousand_tasks_fit_and_every_check_of_the_example_passes(machine):
    result = r2build.run(EXAMPLE, machine=machine)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "10000 tasks at once" in result.stdout
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["ok"] * 11


def test_ten_thousand_tasks_with_parameters_and_results_fit(machine):
    result = r2build.run(SCENARIOS, "crowd", machine=machine)
    assert result.stdout == f"10000 {sum(range(10_000)) + 20_000}\n", result.stderr


def test_too_many_tasks_are_an_error_and_no_crash():
    result = r2build.run(EXAMPLE, "100000")
    assert result.returncode == 1
    assert "do not fit" in result.stdout


@pytest.mark.parametrize("word", ["0", "-3", "12x", "99999999999999999999"])
def test_the_example_refuses_a_bad_count(word):
    assert r2build.run(EXAMPLE, word).returncode == 2


@pytest.mark.parametrize("level", ["abi1", "abi2", "abi3"])
def test_a_warm_spawn_and_round_trip_make_no_syscall(level):
    calls = r2build.run(SCENARIOS, "warm", machine=level, options=["--trace"]).stderr.splitlines()
    (begin,) = [index for index, call in enumerate(calls) if '"begin' in call]
    assert '"end' in calls[begin + 1]


def test_an_idle_program_sleeps_in_the_kernel():
    trace = r2build.run(SCENARIOS, "idle", options=["--trace"]).stderr
    assert re.search(r"\bsleep\(", trace)
    assert len(trace.splitlines()) < 50


@pytest.mark.parametrize(
    ("scenario", "message"),
    [("deadlock", "deadlock"), ("detached", "nobody joined me"), ("overflow", "stack overflow")],
)
def test_a_fault_ends_the_program_with_its_message(machine, scenario, message):
    result = r2build.run(SCENARIOS, scenario, machine=machine)
    assert result.returncode == 134
    assert message in result.stdout
    assert "went on" not in result.stdout
