"""The benchmark table judges rows correctly, and hides neither a miss nor a failure."""

import shutil
import subprocess
import sys

import r2build

PART = """
from rows import Row
Row("a|b", 30, "MB/s", "higher", peer=10, peer_name="them", target_ratio=2).report()
Row("wait", 30, "ms", "lower", peer=10, peer_name="them", target_ratio=2, reason="why").report()
Row("size", 5120, "B", "lower", target_value=5120, reason="unused").report()
Row("lonely", 1, "s", "lower", target_ratio=1).report()
Row("plain", 0.12345, "s", "lower").report()
raise SystemExit(1)
"""


def test_table(tmp_path):
    for script in ("rows.py", "table.py"):
        shutil.copy(r2build.SOURCE / "bench" / script, tmp_path)
    (tmp_path / "part").mkdir()
    (tmp_path / "part/bench.py").write_text(PART)

    result = subprocess.run(
        [sys.executable, tmp_path / "table.py"], capture_output=True, text=True, check=False
    )
    assert result.stdout.splitlines()[2:] == [
        r"| a\|b | 30 MB/s | them: 10 MB/s | 3 | ratio ≥ 2 | met |",
        "| wait | 30 ms | them: 10 ms | 0.333 | ratio ≥ 2 | **missed**: why |",
        "| size | 5,120 B |  |  | ≤ 5,120 B | met |",
        "| lonely | 1 s |  |  | ratio ≥ 1 | **missed** |",
        "| plain | 0.123 s |  |  |  |  |",
    ]
    assert result.returncode == 1
    assert "rows may be missing: part" in result.stderr
