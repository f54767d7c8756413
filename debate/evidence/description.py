"""What a neighbourhood's members are like, for putting it into words."""

from collections.abc import Sequence

import numpy as np

from debate.evidence.content_order import is_scale
from debate.evidence.facts import Difference, Span
from debate.evidence.neighbourhoods.space import Space
from debate.evidence.population import Population
from debate.table.columns import Column, Floats, Ints, Mask

_SPANS = 2
_MOST = 0.8  # The share of the members that a description covers.
_CONDITIONS = 3


def spans(columns: Sequence[Column], members: Mask) -> tuple[Span, ...]:
    """Where most members lie, on the first of these numbers on which that sets them apart."""
    found = [
        Span(feature=column.name, low=column.labels[low], high=column.labels[high])
        for column in columns
        if is_scale(column)
        for low, high, share in _usual(column, members)
        if low < high and share < _MOST
    ]
    return tuple(found[:_SPANS])


def in_words(columns: Sequence[Column], members: Mask) -> str:
    """What most of the members have that is rarest in the table, as in `mostly age 21 to 25`."""
    usual = [(column, *each) for column in columns for each in _usual(column, members)]
    phrases = [
        f"{column.name} {column.labels[low]} to {column.labels[high]}"
        if low < high
        else f"{column.name} = {column.labels[low]}"
        for column, low, high, _ in sorted(usual, key=lambda each: each[-1])[:_CONDITIONS]
    ]
    return f"mostly {' and '.join(phrases)}" if phrases else "files much like one another"


def _usual(column: Column, members: Mask) -> list[tuple[int, int, float]]:
    """The codes between which most members lie, if any do, and the share of the table that lies there."""
    codes = column.codes[members & column.known]
    if len(codes) <= members.sum() / 2:
        return []
    low, high = np.quantile(codes, [(1 - _MOST) / 2, (1 + _MOST) / 2], method="nearest").tolist()
    if not is_scale(column):
        low = high = int(np.bincount(codes).argmax())
        if (codes == low).mean() < _MOST:
            return []
    return [(low, high, float(((low <= column.codes) & (column.codes <= high)).mean()))]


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
    if column.kind != "number" or not all(len(side) and np.abs(side).max() < 1e300 for side in sides):
        return None
    return Difference(feature=column.name, group=sides[0].mean(), others=sides[1].mean())
