"""Favoured people from the other side who are no better than the subject."""

from typing import Literal, TypeAlias

import numpy as np

from debate.evidence.explanations.merit import criteria
from debate.evidence.group_data import GroupData
from debate.evidence.neighbours import Neighbours
from debate.support.schema import Strict
from debate.table.columns import Floats, Ints, Mask

Standard: TypeAlias = Literal["every-factor", "overall"]
_WEIGHTY = 2  # Out of 8.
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
    """The nearest. A model's ranking is weaker evidence than a file's, so `overall` needs a finding."""
    group_data, subject = neighbours.group_data, neighbours.person
    population = group_data.population
    standard: Standard = "every-factor"
    found = outranked(group_data, subject, standard)
    if not found.any() and group_data.finding.verdict == "biased":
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
    population = group_data.population
    ranked = np.lexsort((population.favourable, group_data.expected, np.round(group_data.merit, 6)))
    group, others = (
        side[:: 1 + len(side) // _MOST_PAIRED]
        for side in (ranked[population.in_group[ranked]], ranked[~population.in_group[ranked]])
    )

    def passed_over(people: Ints, rivals: Ints) -> float:
        pairs = _no_better(group_data, standard, rivals, people)
        reversed_pairs = pairs[population.favourable[rivals]][:, ~population.favourable[people]]
        return float(reversed_pairs.sum() / max(1, pairs.sum()))

    return Reversals(group=passed_over(group, others), others=passed_over(others, group))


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
