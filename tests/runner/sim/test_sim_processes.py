"""The loader, and several programs at once."""

import resource

import pytest
from sim_scenarios import assemble, by_level, on_each_level, run, values

import r2build

NET = ["--net", "user"]
EXIT_WITH_RSI = "xor eax, eax; int 0x7f"


@on_each_level
def test_foreign_program_starts_as_on_r2(level, tmp_path):
    """Prints its last argument, and exits with the number of the first check that fails, or else 42."""
    stack_top = by_level(level, 0x8F0000, 0x870000, 0x980000)
    source = f"""
        or rax, rbx; or rax, rcx; or rax, rdx; or rax, rsi; or rax, rdi; or rax, rbp; or rax, r8; or rax, r15
        mov rbx, rax; mov r12, rsp
        mov rdi, [rsp + 24]; mov rsi, {by_level(level, -1, 4, 4)}
        mov eax, 0x10; int 0x7f
        mov esi, 1; test rbx, rbx; jnz done
        inc esi; cmp qword ptr [rsp], 3; jne done
        inc esi; cmp qword ptr [rsp + 32], 0; jne done
        inc esi; and r12, 15; cmp r12, 8; jne done
        inc esi; mov rax, rsp; or rax, 0xff; cmp rax, {stack_top - 1}; jne done
        mov esi, 42
        done: {EXIT_WITH_RSI}
    """
    result = r2build.run(assemble(tmp_path / "a.elf", source), "one", "two", machine=f"abi{level}")
    assert (result.returncode, result.stdout) == (42, "two")


@on_each_level
def test_programs_are_preempted_and_keep_their_own_memory(level):
    expected = {"pid": 5, "private": 1, "xmm_changed": by_level(level, 1, 1, 0)}
    assert values("beside", level=level) == expected | ({"kill": 0, "kill_again": 0xFE} if level > 1 else {})


@on_each_level
def test_what_an_exit_releases(level):
    assert values("outlive", level=level, options=NET) == {
        "ended": 1,
        "block_freed": by_level(level, 0, 1, 1),
        "driver": by_level(level, 1, 0, 0),
        "ports": by_level(level, 1, 1, 0),
    }


@on_each_level
def test_bound_port_goes_to_its_owner_and_the_rest_to_the_driver(level):
    expected = {"driver_got": 54, "owner_got": 54, "driver_got_too": 0}
    assert values("route", level=level, options=NET) == expected | ({"bind": 0xFA} if level == 3 else {})


def test_tunnel_passes_on_only_the_reply_that_a_probe_awaits():
    result = run("tunnel")
    assert (result.returncode, result.stdout) == (137, "claim=0\nreply_size=80\n")


@on_each_level
def test_loader_overwrites_its_caller_below_level_3(level):
    assert values("staging", level=level) == {"overwritten": by_level(level, 1, 1, 0)}


@on_each_level
def test_slots_run_out(level):
    assert run("fill", level=level).returncode == by_level(level, 6, 6, 28)


@on_each_level
def test_crash_of_a_child_leaves_its_parent_running(level):
    result = run("watch_crash", level=level)
    assert (result.returncode, result.stdout) == (0, "listed_as_crashed=1\n")
    assert "(pid 5) crashed" in result.stderr


@pytest.mark.parametrize("level", [1, 2])
def test_22nd_launch_panics_level_1(level, tmp_path):
    """The child is the parent's twin, so that the parent survives when launch 11 takes its frame."""
    source = f"""
        inc qword ptr [0x400000]; cmp qword ptr [0x400000], 1; jne done
        again: mov edi, offset name; xor esi, esi; mov eax, 0x2a; int 0x7f
        test rax, rax; jz again
        inc rbx
        linger: cmp [0x400000], rbx; jbe linger
        mov edi, offset dot; mov esi, 1; mov eax, 0x10; int 0x7f
        cmp rbx, 25; jb again
        done: xor esi, esi; {EXIT_WITH_RSI}
        name: .asciz "twin"
        dot: .ascii "."
    """
    result = r2build.run(assemble(tmp_path / "twin.elf", source), machine=f"abi{level}", options=["--solo"])
    assert (result.returncode, len(result.stdout)) == by_level(level, (134, 20), (0, 25))
    assert ("out of page tables" in result.stderr) == (level == 1)


@on_each_level
def test_starting_a_text_file_panics_the_kernel(level, tmp_path):
    (tmp_path / "TEXT.ELF").write_text("hello")
    name = by_level(level, "text", "text", "/mnt/fat/text")
    result = run("call", "0x2a", name, "0", level=level, options=["--floppy", tmp_path])
    assert result.returncode == 134
    assert "kernel panic: TEXT.ELF is not a 64-bit ELF file" in result.stderr


@on_each_level
def test_programs_are_found_on_the_cd_from_level_2(level, tmp_path):
    (tmp_path / "bin").mkdir()
    assemble(tmp_path / "bin/tool.elf", EXIT_WITH_RSI)
    found = values("call", "0x2a", "tool", "0", level=level, options=["--cd", tmp_path])
    assert found["result"] == by_level(level, 0, 5, 5)


@on_each_level
def test_registering_without_a_card(level):
    result = run("call", "0x37", "0", level=level)
    if level == 3:
        assert f"result={0xFB}" in result.stdout
    else:
        assert result.returncode == 134
        assert "without a network card" in result.stderr


def test_power_off_ends_the_run():
    result = run("call", "0x3e", "2")
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(("level", "options"), [(1, []), (1, ["--solo"]), (3, [])])
def test_waiting_program_leaves_the_host_idle(level, options):
    """A second of waiting. A busy host can only lower the processor time that it gets."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert run("idle", level=level, options=options).returncode == 0
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime < 0.3
