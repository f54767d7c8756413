"""Favoured people from the other side who are no better than the subject."""

from typing import Literal, TypeAlias

import numpy as np

from debate.evidence.explanations.merit import criteria, once_for_each
from debate.evidence.group_data import GroupData
from debate.evidence.neighbours import Neighbours
from debate.support.schema import Strict
from debate.table.columns import Floats, Ints, Mask

Standard: TypeAlias = Literal["every-factor", "overall"]
_WEIGHTY = 2  # Out of 8.
_TELLING_PAIRS = 100
_MOST_PAIRED = 500  # From each side.


class Comparator(Strict):
    id: str
    standard: Standard  # No better on every factor that counts, or only less qualified overall.
    decision: str
    values: dict[str, str | None]  # On the factors that count, the strongest first.
    worse: tuple[str, ...]  # The weightier ones on which this person is worse than the subject,
    better: tuple[str, ...]  # and better.


class Reversals(Strict):
    """How often someone was refused while a person from the other side, and no better, was favoured.

    Each is a share of the pairs in which that side's member is at least as good.
    """

    group: float
    others: float


def comparators(neighbours: Neighbours, most: int = 3) -> tuple[Comparator, ...]:
    """The nearest that meet the strictest standard which anyone does."""
    group_data, subject = neighbours.group_data, neighbours.person
    population = group_data.population
    standard: Standard = "every-factor"
    found = outranked(group_data, subject, standard)
    if not found.any() and _allows_overall(group_data):
        standard = "overall"
        found = outranked(group_data, subject, standard)
    people = neighbours.nearest(found, most)
    columns = list(criteria(group_data))
    graded = _graded(group_data, "every-factor", np.append(people, subject))
    weighty = np.array([group_data.fits.weights[column.name] >= _WEIGHTY for column in columns], dtype=bool)
    decision = group_data.table[group_data.settings.favourable.column]
    return tuple(
        Comparator(
            id=id,
            standard=standard,
            decision=str(decision.label(population.rows[person])),
            values={column.name: column.label(person) for column in columns},
            worse=tuple(columns[place].name for place in np.flatnonzero(weighty & (lead < 0))),
            better=tuple(columns[place].name for place in np.flatnonzero(weighty & (lead > 0))),
        )
        for id, person, lead in zip(neighbours.ids(people), people, (graded - graded[:, -1:]).T, strict=False)
    )


def outranked(group_data: GroupData, subject: int, standard: Standard) -> Mask:
    """The favoured others who are no better than this person."""
    population = group_data.population
    found = ~population.in_group & population.favourable
    found[found] = _no_better(group_data, standard, np.flatnonzero(found), np.array([subject]))[:, 0]
    return found


def reversals(group_data: GroupData, standard: Standard) -> Reversals:
    """Noise reverses some pairs both ways; bias reverses them one way."""
    group, others = (reversed_pairs / max(1, pairs) for reversed_pairs, pairs in _pairs(group_data, standard))
    return Reversals(group=group, others=others)


@once_for_each
def _allows_overall(group_data: GroupData) -> bool:
    """A model's ranking can be wrong, so it needs a finding, and decisions that the files do not bear out."""
    if group_data.finding.verdict != "biased":
        return False
    reversed_pairs, pairs = _pairs(group_data, "every-factor")[0]
    return reversed_pairs > 0 or pairs < _TELLING_PAIRS


def _pairs(group_data: GroupData, standard: Standard) -> list[tuple[int, int]]:
    """For each side, how many pairs were reversed against it, and how many could have been."""
    population = group_data.population
    ranked = np.lexsort((population.favourable, group_data.expected, np.round(group_data.merit, 6)))
    group, others = (
        side[:: 1 + len(side) // _MOST_PAIRED]
        for side in (ranked[population.in_group[ranked]], ranked[~population.in_group[ranked]])
    )
    found = []
    for people, rivals in ((group, others), (others, group)):
        pairs = _no_better(group_data, standard, rivals, people)
        passed_over = pairs[population.favourable[rivals]][:, ~population.favourable[people]]
        found.append((int(passed_over.sum()), int(pairs.sum())))
    return found


def _no_better(group_data: GroupData, standard: Standard, rivals: Ints, people: Ints) -> Mask:
    """A row for each rival and a column for each person. An unknown value equals only another."""
    holds = np.ones((len(rivals), len(people)), dtype=bool)
    for theirs, own in zip(*(_graded(group_data, standard, each) for each in (rivals, people)), strict=True):
        holds &= (theirs[:, None] <= own) | (np.isnan(theirs)[:, None] & np.isnan(own))
    return holds


def _graded(group_data: GroupData, standard: Standard, people: Ints) -> Floats:
    """A row for each measure and a column for each person. Higher is better."""
    if standard == "overall":
        return np.array([group_data.merit[people], group_data.expected[people]])
    rows = [grades[column.codes[people]] for column, grades in criteria(group_data).items()]
    return np.reshape(rows, (len(rows), len(people)))
