"""r2-g++ and r2-gcc, as a user types them."""

import subprocess

import pytest

import r2build

BIN = r2build.SDK / "bin"

THREAD_LOCAL = r"""
#include <cstdio>
extern thread_local int counter;
thread_local int counter = 40;
thread_local int zero;
[[gnu::noinline]] int* address() { return &counter; }
int main(int argc, char**) {
    zero += argc;
    *address() += 1 + zero;
    std::printf("%d\n\tmovq\t%%fs:0, stays text\n", counter);
}
"""


@pytest.fixture
def build(tmp_path):
    def build(source, *flags, driver="r2-g++", name="a program.cpp"):
        (tmp_path / name).write_text(source)
        command = [BIN / driver, name, "-o", "an app.elf", *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return build


@pytest.fixture
def output_of(build, tmp_path):
    def output_of(source, *flags, machine="abi3", **options):
        built = build(source, *flags, **options)
        assert (built.returncode, built.stderr) == (0, "")
        result = r2build.run(tmp_path / "an app.elf", machine=machine)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return output_of


@pytest.mark.parametrize("command", ["r2-g++", "r2-gcc", "r2gen", "r2run"])
def test_each_command_has_help_and_version(command):
    assert f"usage: {command}" in subprocess.check_output([BIN / command, "--help"], text=True).lower()
    assert "0.1.0" in subprocess.check_output([BIN / command, "--version"], text=True)


def test_c_needs_no_flag(output_of, machine):
    source = '#include <math.h>\n#include <stdio.h>\nint main(int n, char** v) { printf("%.4f\\n", sin(n)); }'
    assert output_of(source, driver="r2-gcc", name="a.c", machine=machine) == "0.8415\n"


def test_the_whole_sdk_needs_no_flag(output_of):
    source = """
    #include <fmt/format.h>
    #include <r2/net.hpp>
    #include <r2/r2.hpp>
    int main() { r2::println("{}", fmt::format("{:>5.1f}", 2.25 + r2::abi::level())); }
    """
    assert output_of(source, "-Wall", "-Wextra") == "  5.2\n"


@pytest.mark.parametrize(
    "flags",
    [
        "-O0",
        "-O2 -pipe",
        "-O2 -flto",
        "-g -save-temps",
        "-fPIC -pthread -fstack-protector-all -fcf-protection",
    ],
)
def test_thread_local_under_any_flags(output_of, flags):
    assert output_of(THREAD_LOCAL, *flags.split()).split() == ["42", "movq", "%fs:0,", "stays", "text"]


@pytest.mark.parametrize("variable", ["thread_local char text[99]", 'thread_local char text[99] = "\\0\\1"'])
def test_a_lone_thread_local_overlaps_nothing(output_of, variable):
    source = f"""
    #include <cstdio>
    #include <cstring>
    {variable};
    int main() {{ int first = text[0]; std::memset(text, 'x', 98); std::printf("%d %s\\n", first, text); }}
    """
    assert output_of(source, "-O0").replace("\n", "") == "0 " + "x" * 98


def test_static_destructors_run_without_atexit(output_of):
    assert (
        output_of('#include <cstdio>\nstruct A { ~A() { std::puts("end"); } } a;\nint main() {}') == "end\n"
    )


def test_the_stack_can_be_enlarged(output_of):
    source = "int main() { volatile char big[500000]; for (auto& byte : big) byte = 0; }"
    assert output_of(source, "-Wl,--defsym=__r2_stack_size=524288") == ""


@pytest.mark.parametrize(
    ("body", "flags", "cause"),
    [
        ("static volatile char big[2 << 20]; return big[0];", [], "does not fit"),
        ('asm("syscall");', [], "main holds 'syscall'"),
        ('asm("mov %fs:0x28, %rax");', [], "FS and GS"),
        ("volatile double x = 2; return x * x;", ["-mavx2"], "AVX is not enabled"),
        ("", ["-lz"], "cannot find -lz"),
        ("\n#include <zlib.h>\n", [], "zlib.h: No such file"),
    ],
)
def test_what_cannot_run_is_refused(build, tmp_path, body, flags, cause):
    result = build(f"int main() {{ {body} }}", *flags)
    assert result.returncode != 0
    assert cause in result.stderr
    assert not (tmp_path / "an app.elf").exists()


def test_an_object_built_for_linux_is_refused(build, tmp_path):
    (tmp_path / "host.c").write_text("__thread int value;\nint from_host(void) { return ++value; }")
    subprocess.run(["gcc-12", "-fPIC", "-c", "host.c"], cwd=tmp_path, check=True)
    result = build('extern "C" int from_host(); int main() { return from_host(); }', "host.o")
    assert result.returncode != 0
    assert "from_host holds 'mov %fs:0x0" in result.stderr


def test_cmake_checks_give_true_answers(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("""
    cmake_minimum_required(VERSION 3.25)
    project(probe C)
    include(CheckFunctionExists)
    check_function_exists(opendir HAS_OPENDIR)
    check_function_exists(epoll_create HAS_EPOLL)
    find_package(Threads)
    find_package(ZLIB QUIET)
    message(STATUS "answers: ${HAS_OPENDIR},${HAS_EPOLL},${Threads_FOUND},${ZLIB_FOUND}")
    """)
    command = ["cmake", "-G", "Ninja", "-B", "build", "--toolchain", r2build.SDK / "share/r2/toolchain.cmake"]
    assert "answers: 1,,TRUE,FALSE" in subprocess.check_output(command, cwd=tmp_path, text=True)
