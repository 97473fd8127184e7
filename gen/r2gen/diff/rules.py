"""The compatibility rules: what each kind of change breaks."""

import enum
from dataclasses import dataclass


class Impact(enum.Enum):
    BINARY = "breaks binaries"
    """A program built from the old spec can misbehave on a kernel of the new one."""
    SOURCE = "breaks source"
    """Built programs keep working, but their source may no longer compile or mean the same."""
    COMPATIBLE = "compatible"


_RULES = {
    Impact.BINARY: """
        convention-changed clobber-added level-removed region-changed region-removed error-value-changed
        constant-changed enum-type-changed enumerator-removed enumerator-value-changed struct-size-changed
        struct-alignment-changed field-moved field-type-changed field-removed field-level-raised
        call-removed call-renumbered call-selector-changed call-level-raised argument-added
        argument-removed argument-moved argument-type-changed argument-narrowed buffer-grown
        buffer-extent-changed pointer-direction-changed pointer-contract-changed result-changed
        reserved-number-reused""",
    Impact.SOURCE: """
        abi-renamed feature-removed feature-renamed region-renamed error-removed error-renamed
        constant-removed constant-renamed constant-type-changed enum-removed enum-renamed
        enum-flags-removed enumerator-renamed struct-removed struct-renamed field-renamed
        field-spelling-changed field-text-changed call-renamed call-safety-changed signature-changed
        reservation-removed reservation-renamed reservation-changed""",
    Impact.COMPATIBLE: """
        clobber-removed argument-register-added level-added feature-added probe-changed region-added
        region-grown error-added constant-added enum-added enum-flags-added enumerator-added struct-added
        field-added field-level-lowered spare-bytes-changed call-added call-level-lowered
        call-guard-changed call-errors-changed optional-argument-added argument-renamed argument-widened
        buffer-shrunk pointer-checks-changed result-narrowed reservation-added""",
}
IMPACT_OF = {rule: impact for impact, rules in _RULES.items() for rule in rules.split()}


@dataclass(frozen=True)
class Change:
    rule: str
    message: str

    @property
    def impact(self) -> Impact:
        return IMPACT_OF[self.rule]

    @property
    def is_breaking(self) -> bool:
        return self.impact is not Impact.COMPATIBLE
