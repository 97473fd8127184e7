"""How long a user waits for the compiler: the best of several runs."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

from rows import Row

import r2build

R2_GXX = r2build.SDK / "bin/r2-g++"


def seconds(*command: str | Path, source: str = "") -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, input=source, text=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def parse_seconds(*headers: str) -> float:
    source = "".join(f"#include <{header}>\n" for header in headers)
    return seconds(R2_GXX, "-xc++", "-c", "-", "-o", "/dev/null", source=source)


def main() -> None:
    binding = "".join(file.read_text() for file in (r2build.SOURCE / "generated/include").rglob("*.hpp"))
    standard = sorted(set(re.findall(r"#include <(\w+)>", binding)))
    added = parse_seconds("r2/abi.hpp") - parse_seconds(*standard)
    Row(
        "Compile: what `<r2/abi.hpp>` adds to its standard headers",
        added,
        "s",
        "lower",
        target_value=0.1,
        reason="GCC instantiates `std::expected` for each result type of the inline wrappers, used or not",
    ).report()

    with tempfile.TemporaryDirectory() as folder:
        sources = (r2build.SOURCE / "examples/hello").glob("*.cpp")
        hello = seconds(R2_GXX, *sources, "-o", Path(folder, "hello.elf"))
    Row("Compile and link `hello`", hello, "s", "lower", target_value=1.5).report()

    for header in ("r2/print.hpp", "r2/r2.hpp", "r2/net.hpp"):
        Row(f"Compile: `<{header}>` alone", parse_seconds(header), "s", "lower").report()


if __name__ == "__main__":
    main()
