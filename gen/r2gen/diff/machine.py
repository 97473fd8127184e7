"""Changes to the convention, levels, features, regions and error codes."""

from collections.abc import Hashable, Iterator

from r2gen import model
from r2gen.diff.pairing import pair
from r2gen.diff.rules import Change


def compare(old: model.Abi, new: model.Abi) -> Iterator[Change]:
    if old.name != new.name:
        yield Change("abi-renamed", f"{old.name} is now {new.name}")
    yield from _compare_convention(old.convention, new.convention)

    was, now = ({level.number: level.feature for level in abi.levels} for abi in (old, new))
    yield from (Change("level-removed", f"level {number} is gone") for number in was if number not in now)
    yield from (Change("level-added", f"level {number} is new") for number in now if number not in was)
    for number, feature in was.items():
        if now.get(number, feature) != feature:
            yield Change("probe-changed", f"level {number} was shown by {feature} and is by {now[number]}")

    features = pair(old.features, new.features, _probe)
    yield from features.changes("feature")
    for old_feature, new_feature in features.pairs:
        if _probe(old_feature) != _probe(new_feature):
            yield Change("probe-changed", f"{old_feature.name} is tested another way")

    regions = pair(old.regions, new.regions, lambda region: (region.start, region.end))
    yield from regions.changes("region")
    for old_region, new_region in regions.pairs:
        yield from _compare_region(old_region, new_region)

    errors = pair(old.errors, new.errors, lambda error: error.code)
    yield from errors.changes("error")
    for before, after in errors.pairs:
        if before.code != after.code:
            yield Change(
                "error-value-changed", f"{before.name} was {before.code:#04x} and is {after.code:#04x}"
            )


def _facts(convention: model.Convention) -> dict[str, str]:
    return {
        "the trap": convention.trap if convention.vector is None else f"int ${convention.vector:#x}",
        "the number's register": convention.number,
        "the result's register": convention.result,
        "the answer of a missing call": hex(convention.result_of(convention.missing_call)),
        "the answer to a bad pointer": hex(convention.result_of(convention.bad_pointer)),
    }


def _compare_convention(old: model.Convention, new: model.Convention) -> Iterator[Change]:
    for (fact, was), now in zip(_facts(old).items(), _facts(new).values(), strict=True):
        if was != now:
            yield Change("convention-changed", f"{fact} was {was} and is {now}")
    if old.arguments != new.arguments:
        rule = (
            "argument-register-added"
            if new.arguments[: len(old.arguments)] == old.arguments
            else "convention-changed"
        )
        yield Change(
            rule, f"arguments were in {', '.join(old.arguments)} and are in {', '.join(new.arguments)}"
        )
    yield from (
        Change("clobber-added", f"a call now overwrites {r}") for r in new.clobbers if r not in old.clobbers
    )
    yield from (
        Change("clobber-removed", f"a call now keeps {r}") for r in old.clobbers if r not in new.clobbers
    )


def _probe(feature: model.Feature) -> Hashable:
    def trap(step: model.Step) -> Hashable:
        return step.call.number, *((index, word) for index, word in enumerate(step.registers) if word != 0)

    steps = feature.setup, feature.probe, feature.cleanup
    return feature.answers, *(step and trap(step) for step in steps)


def _compare_region(old: model.Region, new: model.Region) -> Iterator[Change]:
    def described(region: model.Region) -> str:
        return f"{region.start:#x}..{region.end:#x} (accepted: {region.acceptance})"

    if described(old) != described(new):
        is_as_open = old.acceptance in ("never", new.acceptance) or new.acceptance == "always"
        has_grown = is_as_open and new.start <= old.start and old.end <= new.end
        message = f"{old.name} was {described(old)} and is {described(new)}"
        yield Change("region-grown" if has_grown else "region-changed", message)
