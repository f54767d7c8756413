"""Which cases come first: those whom the group's treatment most probably harmed."""

from collections.abc import Sequence

import numpy as np

from debate.evidence.all_cases import all_cases
from debate.evidence.group_data import GroupData
from debate.evidence.verdict import Evaluation, judge
from debate.support.progress import Progress, silent
from debate.table.columns import Floats, Ints


def strongest_case(groups: Sequence[GroupData], progress: Progress = silent) -> int:
    """The table row of the first case of bias, in a group whose finding survives their number.

    Without any, it avoids a group that only the correction clears, whose debate would accuse.
    Where no one was refused, it is any member's.
    """

    def standing(group_data: GroupData) -> tuple[bool, bool, bool]:
        finding = group_data.finding_among(len(groups))
        return bool(len(group_data.refused)), finding.verdict == "biased", finding.reason != "several-groups"

    def first(group_data: GroupData) -> tuple[tuple[float, ...], int]:
        population = group_data.population
        people = group_data.refused if len(group_data.refused) else np.flatnonzero(population.in_group)
        evaluation = judge(all_cases(group_data, people, progress))
        order = strongest_first(group_data, people, evaluation)
        best = order[evaluation.biased[order].argmax()]
        merits = _merits(group_data, people, evaluation)[:, best]
        return (evaluation.biased[best], *merits, population.in_group.sum()), int(
            population.rows[people[best]]
        )

    highest = max(map(standing, groups))
    return max((first(each) for each in groups if standing(each) == highest), key=lambda case: case[0])[1]


def strongest_first(group_data: GroupData, people: Ints, evaluation: Evaluation) -> Ints:
    """Places in `people`. Ties go by content and then by id, so that the file's order plays no part."""
    id, rows = group_data.settings.id, group_data.population.rows[people]
    by_id = [group_data.table[id].codes[rows]] if id else []
    merits = -_merits(group_data, people, evaluation)[::-1]
    return np.lexsort((*by_id, group_data.order.ranks[people], *merits))


def _merits(group_data: GroupData, people: Ints, evaluation: Evaluation) -> Floats:
    """What ranks a case, weightiest first. The paper rules have no but-for chance, and go by strength."""
    but_for = group_data.but_for.chance[people] if group_data.rules.fits_a_model else evaluation.strength
    told = evaluation.verdict != "inconclusive"
    return np.array([but_for, evaluation.strength, told, evaluation.margin])
