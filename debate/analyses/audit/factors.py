"""The features behind a group's gap, and the finding without each of the largest."""

from dataclasses import dataclass

from debate.evidence.explanations.calls import Call
from debate.evidence.explanations.factors import split_gap
from debate.evidence.facts import Verdict
from debate.evidence.group_data import GroupData

_MOST_LEFT_OUT = 3


@dataclass(frozen=True)
class NamedFactor:
    feature: str
    explains: float
    gap_without: float | None = None
    finding_without: Verdict | None = None
    refitted: bool = False  # Or else its small part was simply added back to the gap.


def named_factors(group_data: GroupData, groups: int) -> tuple[NamedFactor, ...]:
    """Largest first. With the unexplained gap, they add up to the raw one."""
    split, named = split_gap(group_data), []
    for factor in split.factors[:_MOST_LEFT_OUT]:
        added_back = group_data.variant(unrecorded=group_data.settings.unrecorded - 100 * factor.explains)
        finding = added_back.finding_among(groups)
        # A refit takes as long as the audit's own fit, so it is kept for where it can matter.
        if refitted := factor in split.real or finding.verdict != group_data.finding_among(groups).verdict:
            finding = Call(call="proxy", features=(factor.feature,)).made(group_data).finding_among(groups)
        without = finding.gap.size, finding.verdict
        named.append(NamedFactor(factor.feature, factor.explains, *without, refitted))
    return (*named, *(NamedFactor(each.feature, each.explains) for each in split.factors[len(named) :]))
