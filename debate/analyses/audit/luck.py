"""How many people chance alone would flag."""

import numpy as np

from debate.evidence.case import Case, build_case
from debate.evidence.facts import CERTAIN
from debate.evidence.group_data import GroupData
from debate.evidence.verdict import judge
from debate.table.columns import Ints

_DRAWS = 10_000


def flags_by_chance(group_data: GroupData, case: Case, order: Ints) -> float:
    """Judge the same neighbourhoods with their decisions drawn afresh, blind to the group.

    `case` holds the cases of the refused, and `order` lists them whatever the file's order.
    """
    if not len(order) or group_data.obstacle == "same-decision":
        return 0.0
    rules = group_data.rules
    drawn = order[np.arange(_DRAWS) * len(order) // _DRAWS]
    tallies = np.stack([sums[drawn] for sums in case.tallies], axis=-1)
    counts, favourable, expected = (tallies[..., field::3] for field in range(3))
    # Where the subject is counted, their refusal is given and not drawn.
    free = np.maximum(counts - [rules.count_subject, 0], 0)
    if rules.fits_a_model:
        due = expected / CERTAIN
    else:
        due = free * favourable.sum(axis=2, keepdims=True) / np.maximum(free.sum(axis=2, keepdims=True), 1)
    nested = all(selection.is_plain_ball and selection.k for selection in group_data.settings.docket)
    if nested:  # A larger ball keeps the decisions of the smaller ones inside it.
        free, due = (np.diff(np.maximum.accumulate(each, axis=1), axis=1, prepend=0) for each in (free, due))
    fresh = np.random.default_rng(0).binomial(free, np.minimum(due / np.maximum(free, 1), 1))
    favourable[:] = np.minimum(fresh.cumsum(axis=1) if nested else fresh, counts)
    redrawn = build_case(
        rules,
        case.neighbourhoods,
        tallies=tallies,
        expected=group_data.expected[group_data.refused[drawn]],
        objective=case.objective[drawn],
        counted=case.counted[drawn],
        measures={kind: values[drawn] for kind, values in case.measures.items()},
    )
    return round(float(judge(redrawn).biased.mean()) * len(order), 1)
