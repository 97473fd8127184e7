"""The conformance program passes with the true spec, and fails with a false one."""

import subprocess

import pytest

import r2build
import specs

LEVELS = {"abi1": 1, "abi2": 2, "abi3": 3, "kernel": 1}


def build(source, output):
    program = output / "abicheck.elf"
    subprocess.run(
        [r2build.SDK / "bin/r2-g++", "-O0", f"-I{output}/include", source, "-o", program], check=True
    )
    return program


def test_it_passes_and_changes_no_file(machine, tmp_path):
    files = {"KEEP.TXT": "kept", "ABICHECK.ELF": "Stands for the program, which it reads. " * 9}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = r2build.run(r2build.example("abicheck"), machine=machine, options=["--floppy", tmp_path])
    assert result.returncode == 0, result.stdout + result.stderr
    lines = result.stdout.splitlines()
    level = LEVELS[machine]
    assert f"ABI level: {level}" in lines
    assert ("Clobbered: r9" if level == 3 else "Clobbered: rcx r9") in lines
    assert "0x02 rtc_read: present; writes 7 bytes of time" in lines
    assert f"0x2f list_tasks: present; writes {40 if level == 1 else 56} bytes of tasks" in lines
    assert "0x2d list_dir: present; writes 76 bytes of entries" in lines
    assert ("0x39 read_file_at: present; writes 100 bytes of buffer" in lines) == (level > 1)
    assert ("0x45 net_stats: absent" in lines) == (level < 3)
    assert "0x00 exit: cannot be tried safely" in lines
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.fixture(scope="module")
def falsified(tmp_path_factory):
    spec = specs.data(specs.R2)
    spec["convention"]["clobbers"] = ["r9"]
    spec["structs"]["Rtc"].update(size=6)
    spec["structs"]["Rtc"]["fields"]["year"]["type"] = "u8"
    spec["structs"]["FsckReport"].update(size=40)
    spec["structs"]["FsckReport"]["fields"]["more"] = {"offset": 32, "type": "u64"}
    spec["syscalls"]["net_stats"]["since"] = 1
    del spec["syscalls"]["set_video_mode"]["errors"]
    del spec["syscalls"]["net_status"]
    output = specs.generate(specs.text_of(spec), tmp_path_factory.mktemp("falsified"))
    return build(output / "abicheck/abicheck.cpp", output)


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_it_finds_each_falsehood(machine, falsified):
    result = r2build.run(falsified, machine=machine)
    assert result.returncode == 1
    assert [line.removeprefix("MISMATCH ") for line in result.stdout.splitlines() if "MISMATCH" in line] == [
        "0x02 rtc_read: writes 7 bytes of time, and the spec says 6",
        "0x15 set_video_mode: undeclared error invalid_input",
        "0x2b fsck: writes 32 bytes of report, and the spec says 40",
        "0x45 net_stats: absent, though the spec has it since level 1",
        "0x38: the spec has no such call, but it answers 0xfc",
        "rcx: undeclared clobber",
    ]


def test_records_that_grew_behind_the_specs_back_are_a_mismatch(tmp_path):
    spec = specs.data(specs.R2)
    task_info = spec["structs"]["TaskInfo"]
    task_info.update(size=20, earlier_sizes={})
    del task_info["fields"]["rip"]
    output = specs.generate(specs.text_of(spec), tmp_path)
    (tmp_path / "main.cpp").write_text("""
        #include <r2/abi.hpp>
        int main() {
            std::array<r2::abi::TaskInfo, 8> room{};
            const auto tasks = r2::abi::list_tasks(std::span(room).first(3));
            if (tasks) return 0;
            if (tasks.error() != r2::abi::Error::layout_mismatch) return 1;
            return r2::abi::detail::is_zero(room) ? 28 : 2;
        }""")
    program = build(tmp_path / "main.cpp", output)
    assert [r2build.run(program, machine=machine).returncode for machine in ("abi1", "abi3")] == [0, 28]
