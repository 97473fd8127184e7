"""r2gen from start-up to exit, on the r2 spec and on specs 10 and 100 times its size."""

import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from rows import Row

import specs

NUMBERS_A_COPY = 0x100


def scaled(times: int) -> str:
    """The r2 spec with further copies of every call, struct and enum, under new names and numbers."""
    spec = specs.data(specs.R2)
    entries: dict[str, Any] = {section: spec.pop(section) for section in ("enums", "structs", "syscalls")}
    types = re.compile(rf"\b({'|'.join([*entries['enums'], *entries['structs']])})\b")
    parts = [specs.text_of(spec)]
    for section, named in entries.items():
        parts.append(f"{section}:\n")
        original = specs.text_of({section: named}, default_flow_style=None).partition("\n")[2]
        parts.append(original)
        for copy in range(1, times):
            text = types.sub(rf"\g<1>Copy{copy}", original)
            if section == "syscalls":
                text = re.sub(r"(?m)^  (\w+):", rf"  \g<1>_copy{copy}:", text)
                first, *rest = re.split(r"(?<=\bnumber: )(\d+)", text)
                shift = copy * NUMBERS_A_COPY
                text = first + "".join(str(int(part) + shift) if part.isdigit() else part for part in rest)
            parts.append(text)
    return "".join(parts)


def seconds(runs: int, *arguments: str | Path, output: Path | None = None) -> float:
    times = []
    for _ in range(runs):
        if output:
            shutil.rmtree(output, ignore_errors=True)
        start = time.perf_counter()
        specs.r2gen(*arguments).check_returncode()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out")
        once = seconds(5, "generate", specs.R2, "--out", output, output=output)
        Row("`r2gen generate`, the r2 spec", once, "s", "lower", target_value=0.5).report()
        Row("`r2gen diff`, the r2 spec", seconds(3, "diff", specs.R2, specs.R2), "s", "lower").report()
        for times in 10, 100:
            spec = Path(scratch, "large.yaml")
            spec.write_text(scaled(times), encoding="utf-8")
            taken = seconds(1, "generate", spec, "--out", output, output=output)
            work = f"`r2gen generate`, a spec {times} times the size"
            Row(work, taken, "s", "lower", times * once, "in proportion", target_ratio=1).report()


if __name__ == "__main__":
    main()
