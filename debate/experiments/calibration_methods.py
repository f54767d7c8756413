"""The four ways of flagging a person, asked the same question."""

from dataclasses import dataclass

from debate.baselines.irb import irb_flags
from debate.baselines.situation import situation_flags
from debate.evidence.census import census
from debate.evidence.inquiry import Inquiry
from debate.evidence.rules import rules_named
from debate.evidence.verdict import Judgement, judge
from debate.experiments.simulation import by_row
from debate.table.columns import Mask

RULES = ("careful", "paper")
_BASELINES = {"irb": irb_flags, "situation-testing": situation_flags}
METHODS = (*RULES, *_BASELINES)


@dataclass(frozen=True, eq=False)
class Flags:
    """Arrays have an entry for each row of the table."""

    flagged: Mask
    firm: Mask  # Flagged, and not marginally.
    judgement: Judgement | None = None  # A baseline gives no verdicts.


def under(rules: str, inquiry: Inquiry) -> Inquiry:
    """The user's sizes and semantics hold for the rules that they chose; the other set keeps its own."""
    if rules == inquiry.rules.name:
        return inquiry
    return inquiry.variant(rules=rules_named(rules), neighbourhoods=())


def flags(method: str, inquiry: Inquiry, subjects: Mask) -> Flags:
    """`subjects` marks rows of the table; only the refused members of the group among them are judged."""
    people = inquiry.refused[subjects[inquiry.population.rows[inquiry.refused]]]
    if method in _BASELINES:
        flagged = by_row(inquiry, _BASELINES[method](inquiry, people), people)
        return Flags(flagged, flagged)
    judgement = judge(census(under(method, inquiry), people))
    firm = judgement.biased & ~judgement.marginal
    return Flags(by_row(inquiry, judgement.biased, people), by_row(inquiry, firm, people), judgement)
