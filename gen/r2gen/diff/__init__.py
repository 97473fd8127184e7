"""Lists what changed between two specs, and what each change breaks."""

from r2gen import model
from r2gen.diff import calls, machine, types
from r2gen.diff.rules import Change, Impact


def compare(old: model.Abi, new: model.Abi) -> list[Change]:
    """The worst come first. Changes to docs are not listed."""
    changes = [*machine.compare(old, new), *types.compare(old, new), *calls.compare(old, new)]
    return sorted(changes, key=lambda change: list(Impact).index(change.impact))


def summary(changes: list[Change]) -> str:
    if not changes:
        return "no ABI changes"
    lines = [f"{change.impact.value}: {change.message} [{change.rule}]" for change in changes]
    breaking = sum(change.is_breaking for change in changes)
    return "\n".join([*lines, f"{breaking} breaking, {len(changes) - breaking} compatible"])
