"""One line of the benchmark table. Each bench/PART/bench.py calls `Row(...).report()` for its own."""

import dataclasses
import json
from typing import Literal


@dataclasses.dataclass(frozen=True)
class Row:
    work: str
    """What was measured, and where: "Download, clean link (simulator)"."""
    ours: float
    unit: str
    better: Literal["higher", "lower"]
    peer: float | None = None
    """In the same unit, and from the same run."""
    peer_name: str = ""
    target_ratio: float | None = None
    """The least `ratio` that meets the target: 2 for twice as good as the peer, 0.9 for 90% of it."""
    target_value: float | None = None
    """A bound on `ours` itself."""
    reason: str = ""
    """Shown if the target is missed."""

    @property
    def ratio(self) -> float | None:
        """How many times better ours is than the peer."""
        if self.peer is None:
            return None
        good, bad = (self.ours, self.peer) if self.better == "higher" else (self.peer, self.ours)
        return good / bad if bad else float("inf")

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        checks = []
        if self.target_ratio is not None:
            checks.append(self.ratio is not None and self.ratio >= self.target_ratio)
        if self.target_value is not None:
            margin = self.ours - self.target_value
            checks.append(margin >= 0 if self.better == "higher" else margin <= 0)
        return all(checks) if checks else None

    def report(self) -> None:
        print(json.dumps(dataclasses.asdict(self)), flush=True)
