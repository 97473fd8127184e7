"""Instructions in a generated wrapper at -O2, against a handwritten trap with the same checks."""

import re
import subprocess
from collections import Counter

from rows import Row

import r2build

PROBED = "read_file_at"
PROBE_INSTRUCTIONS = 2
REGISTER_MOVES = "The same checks and branches; GCC 12 adds register moves around `std::expected`."
REASONS = {
    "rtc_read": "The struct is copied into the `Result`.",
    PROBED: "The call of the probe's first run makes this small caller set up a stack frame.",
}


def instruction_counts() -> Counter[str]:
    """Leaves out padding, and the cold parts that the compiler splits off, such as a probe's first run."""
    command = ["objdump", "-d", "--no-show-raw-insn", str(r2build.host_program("libbench_wrappers.a"))]
    counts: Counter[str] = Counter()
    function = ""
    for line in subprocess.check_output(command, text=True).splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            function = label[1]
        elif re.match(r" +[0-9a-f]+:\t", line) and not re.search(r"nop|xchg +%ax,%ax", line):
            counts[function] += 1
    return counts


def main() -> None:
    counts = instruction_counts()
    for name in [name.removeprefix("handwritten_") for name in counts if name.startswith("handwritten_")]:
        allowance = PROBE_INSTRUCTIONS if name == PROBED else 0
        peer_name = "by hand, plus a load and a branch" if allowance else "by hand"
        ours, peer = counts[f"generated_{name}"], counts[f"handwritten_{name}"] + allowance
        work, reason = f"The wrapper `{name}`", REASONS.get(name, REGISTER_MOVES)
        Row(work, ours, "instructions", "lower", peer, peer_name, target_ratio=1, reason=reason).report()


if __name__ == "__main__":
    main()
