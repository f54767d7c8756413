"""One group's verdicts, and the finding about it as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from debate.analyses.audit.gap import Gap, unexplained_gaps
from debate.analyses.audit.regions import Cuts
from debate.evidence.facts import Obstacle, Verdict
from debate.evidence.group_data import GroupData
from debate.evidence.rules import rules_named
from debate.evidence.verdict import Evaluation

Reason: TypeAlias = Literal["overall", "local", "too-few", "no-counterparts", "no-gap"] | Obstacle


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: Reason
    gap: Gap
    local_gap: Gap | None


def with_model(group_data: GroupData) -> GroupData:
    """The test of a group needs each person's expected chance, whatever rules judge the people."""
    return group_data if group_data.rules.fits_a_model else group_data.variant(rules=rules_named("careful"))


def group_finding(
    group_data: GroupData, refused: Evaluation, cuts: Sequence[Cuts], groups: int = 1
) -> Finding:
    """`groups` is how many are tested at once; the chance of a false finding is shared among them."""
    modelled = with_model(group_data)
    gap, local = unexplained_gaps(modelled, cuts, groups)
    untold = refused.verdict == "inconclusive"
    reason: Reason
    if gap.shown or local:
        return Finding("biased", "overall" if gap.shown else "local", gap, local)
    if modelled.obstacle:
        reason = modelled.obstacle
    elif max(gap.high, gap.high - gap.size) > group_data.rules.doubt_limit:
        reason = "too-few"
    elif 2 * untold.sum() > len(untold):
        reason = "no-counterparts"
    else:
        return Finding("not-shown", "no-gap", gap, None)
    return Finding("inconclusive", reason, gap, None)


def overall_finding(findings: Sequence[Verdict]) -> Verdict:
    """Inconclusive when nothing could be concluded about any group."""
    return "biased" if "biased" in findings else "not-shown" if "not-shown" in findings else "inconclusive"
