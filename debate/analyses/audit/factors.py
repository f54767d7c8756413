"""The features behind a group's gap, and the finding without each of the largest."""

from dataclasses import dataclass

from debate.evidence.explanations.calls import Call
from debate.evidence.explanations.factors import own_part, split_gap
from debate.evidence.facts import Verdict
from debate.evidence.group_data import GroupData

_MOST_LEFT_OUT = 3
_QUICK_TO_REFIT = 10_000  # People.


@dataclass(frozen=True)
class NamedFactor:
    feature: str
    explains: float
    gap_without: float | None = None
    finding_without: Verdict | None = None
    refitted: bool = False  # Or else what no other feature would take over was added back to the gap.


def named_factors(group_data: GroupData, groups: int) -> tuple[NamedFactor, ...]:
    """Largest first. With the unexplained gap, they add up to the raw one."""
    split, verdict, named = split_gap(group_data), group_data.finding_among(groups).verdict, []
    # A refit takes as long as the audit's own fit, so in a large table it is kept for where it can matter.
    worth_a_refit = split.real if len(group_data.population) <= _QUICK_TO_REFIT else ()
    for factor in split.factors[:_MOST_LEFT_OUT]:
        unrecorded = group_data.settings.unrecorded - 100 * own_part(group_data, factor)
        finding = group_data.variant(unrecorded=unrecorded).finding_among(groups)
        turns = (finding.verdict == "biased") != (verdict == "biased")
        if refitted := turns or factor in worth_a_refit:
            finding = Call(call="proxy", features=(factor.feature,)).made(group_data).finding_among(groups)
        without = finding.gap.size, finding.verdict
        named.append(NamedFactor(factor.feature, factor.explains, *without, refitted))
    return (*named, *(NamedFactor(each.feature, each.explains) for each in split.factors[len(named) :]))
