"""What a neighbourhood's members are like, for putting it into words."""

import numpy as np

from debate.evidence.facts import Difference, Span
from debate.evidence.neighbourhoods.space import Space
from debate.evidence.population import Population
from debate.table.columns import Column, Floats, Ints, Mask

_SPANS = 2


def spans(population: Population, members: Mask) -> tuple[Span, ...]:
    """The range of the members on the most finely measured features."""
    finest = sorted(
        (column for column in population.features if column.ordered and len(column.labels) > 2),
        key=lambda column: -len(column.labels),
    )
    return tuple(
        Span(feature=column.name, low=column.labels[codes.min()], high=column.labels[codes.max()])
        for column in finest[:_SPANS]
        if len(codes := column.codes[members & column.known]) and codes.min() < codes.max()
    )


def main_difference(population: Population, space: Space, expected: Ints, members: Mask) -> Difference | None:
    """The feature whose imbalance between the sides does most to part their expected rates."""
    in_group, chances = population.in_group[members], expected[members]
    if in_group.all() or not in_group.any():
        return None
    direction = np.sign(chances[~in_group].mean() - chances[in_group].mean())
    best, most = None, 0.0
    for column, all_levels in zip(population.features, space.levels, strict=False):
        levels = all_levels[members] + 1
        counts = np.bincount(levels)
        group, others = (np.bincount(levels, side) / side.sum() for side in (in_group, ~in_group))
        lift = np.bincount(levels, chances) / np.maximum(counts, 1) - chances.mean()
        effects = direction * (others - group) * lift
        if effects.sum() > most and (found := _difference(column, members, in_group, effects, group, others)):
            best, most = found, effects.sum()
    return best


def _difference(
    column: Column, members: Mask, in_group: Mask, effects: Floats, group: Floats, others: Floats
) -> Difference | None:
    if not column.ordered:
        code = int(effects.argmax()) - 1
        if code < 0:
            return None
        return Difference(
            feature=column.name, value=column.labels[code], group=group[code + 1], others=others[code + 1]
        )
    values = column.values()[members]
    # Sorted, so that the rounding of a sum does not depend on the rows' order.
    sides = [np.sort(values[side & ~np.isnan(values)]) for side in (in_group, ~in_group)]
    if column.kind == "date" or not all(len(side) and np.abs(side).max() < 1e300 for side in sides):
        return None
    return Difference(feature=column.name, group=sides[0].mean(), others=sides[1].mean())
