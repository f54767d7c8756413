"""The five ways of flagging a person, asked the same question."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from debate.analyses.baselines.irb import irb_flags
from debate.analyses.baselines.situation import situation_flags
from debate.evidence.all_cases import all_cases
from debate.evidence.group_data import GroupData
from debate.evidence.rules import rules_named
from debate.evidence.verdict import Evaluation, judge
from debate.experiments.planting import by_row
from debate.table.columns import Ints, Mask

RULES = ("careful", "paper")


def _logit_flags(group_data: GroupData, people: Ints) -> Mask:
    """A regression speaks of the whole group, so it flags everyone or no one."""
    return np.full(len(people), bool(group_data.regression and group_data.regression.shows_bias))


_BASELINES: dict[str, Callable[[GroupData, Ints], Mask]] = {
    "irb": irb_flags,
    "situation-testing": situation_flags,
    "logit": _logit_flags,
}
METHODS = (*RULES, *_BASELINES)


@dataclass(frozen=True, eq=False)
class Flags:
    """Arrays have an entry for each row of the table."""

    flagged: Mask
    firm: Mask  # Flagged, and not marginally.
    evaluation: Evaluation | None = None  # A baseline gives no verdicts.


def under(rules: str, group_data: GroupData) -> GroupData:
    """The user's sizes and semantics hold for the rules that they chose; the other set keeps its own."""
    if rules == group_data.rules.name:
        return group_data
    return group_data.variant(rules=rules_named(rules), neighbourhoods=())


def flags(method: str, group_data: GroupData, subjects: Mask) -> Flags:
    """`subjects` marks rows of the table; only the refused members of the group among them are judged."""
    people = group_data.refused[subjects[group_data.population.rows[group_data.refused]]]
    if method in _BASELINES:
        flagged = by_row(group_data, _BASELINES[method](group_data, people), people)
        return Flags(flagged, flagged)
    evaluation = judge(all_cases(under(method, group_data), people))
    firm = evaluation.biased & ~evaluation.marginal
    return Flags(by_row(group_data, evaluation.biased, people), by_row(group_data, firm, people), evaluation)
