"""What in the subject's own record counts for and against them."""

import numpy as np

from debate.evidence.explanations.merit import criteria, slopes
from debate.evidence.facts import Tally
from debate.evidence.neighbours import Neighbours
from debate.evidence.population import Population
from debate.support.schema import Strict
from debate.table.columns import Column, Mask

_LEAST_POINTS = 0.03


class Entry(Strict):
    """`group` and `others` are the people, besides the subject, who are no better on this feature."""

    feature: str
    value: str
    typical: str  # The median, or the commonest category.
    points: float  # What it adds to the chance of the favourable decision, beside the others' average.
    group: Tally
    others: Tally


def subject_file(neighbours: Neighbours) -> tuple[Entry, ...]:
    """The known values that matter, from the most damaging to the most helpful."""
    group_data, person = neighbours.group_data, neighbours.person
    population = group_data.population
    own = {column: group_data.effects[column.name][column.codes[person]] for column in population.features}
    merit = group_data.merit[person]
    slope = slopes(merit, merit - sum(sorted(own.values())))
    entries = []
    for column, grades in criteria(group_data).items():
        value, points = column.label(person), round(float(slope * own[column]), 6)
        if value is not None and abs(points) >= _LEAST_POINTS:
            grade = grades[column.codes]
            no_better = grade <= grade[person]
            no_better[person] = False
            group, others = tallies(population, no_better)
            entries.append(
                Entry(
                    feature=column.name,
                    value=value,
                    typical=_typical(column),
                    points=points,
                    group=group,
                    others=others,
                )
            )
    return tuple(sorted(entries, key=lambda entry: entry.points))


def tallies(population: Population, among: Mask) -> tuple[Tally, Tally]:
    """The group's and the others'."""
    group, others = (
        Tally(count=int(side.sum()), favourable=int(population.favourable[side].sum()))
        for side in (among & population.in_group, among & ~population.in_group)
    )
    return group, others


def _typical(column: Column) -> str:
    counts = column.counts()
    middle = np.searchsorted(counts.cumsum(), counts.sum() / 2)
    return column.labels[middle if column.ordered else counts.argmax()]
