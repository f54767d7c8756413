"""A gap between the two sides, split into what each feature explains."""

import numpy as np

from debate.evidence.explanations.merit import direction, grades, slopes
from debate.evidence.facts import CERTAIN
from debate.evidence.group_data import GroupData
from debate.support.schema import Strict
from debate.table.columns import Column, Floats, Ints, Mask
from debate.table.conditions import Condition

# A factor is worth citing from this many points, if that is also this share of the gap.
_LEAST_PART = 0.015
_LEAST_SHARE = 0.1
_TRACKING_ODDS = 4


class Contrast(Strict):
    """The unfavourable values of a feature that part the sides best, and each side's share with them."""

    condition: Condition
    group: float
    others: float

    @property
    def tracks_group(self) -> bool:
        """Whether having these values multiplies the odds of being in the group several times over."""
        return self.group * (1 - self.others) > _TRACKING_ODDS * self.others * (1 - self.group)


class Factor(Strict):
    feature: str
    explains: float  # Negative where the group does better on it.
    contrast: Contrast | None


class Split(Strict):
    gap: float
    factors: tuple[Factor, ...]  # Largest first.

    def __getitem__(self, feature: str) -> Factor:
        return next(factor for factor in self.factors if factor.feature == feature)

    @property
    def remainder(self) -> float:
        return self.gap - sum(factor.explains for factor in self.factors)

    @property
    def real(self) -> tuple[Factor, ...]:
        """The factors that carry a real share of a gap against the group."""
        least = max(_LEAST_PART, _LEAST_SHARE * self.gap)
        return tuple(factor for factor in self.factors if self.gap > 0 and factor.explains >= least)


def split_gap(group_data: GroupData, members: Mask | None = None) -> Split:
    """Among everyone the remainder is the finding's gap; among some, it is what `comparability` leaves."""
    population = group_data.population
    among = np.ones(len(population), dtype=bool) if members is None else members
    sides = [np.flatnonzero(among & side) for side in (population.in_group, ~population.in_group)]
    if not all(map(len, sides)):
        return Split(gap=0, factors=())
    gap = _lead(population.favourable, sides)
    if members is None:
        explained = gap - group_data.finding.gap.size
    else:
        explained = _lead(group_data.expected, sides) / CERTAIN
    parts = _parts(group_data, among, sides)
    # The additive model and the full one differ a little. Each part takes its share of the difference.
    if size := sum(sorted(map(abs, parts))):
        parts += (explained - sum(sorted(parts))) * np.abs(parts) / size
    factors = [
        Factor(feature=column.name, explains=part, contrast=_contrast(group_data, column, sides))
        for column, part in zip(population.features, parts.tolist(), strict=True)
    ]
    return Split(gap=gap, factors=tuple(sorted(factors, key=lambda factor: -factor.explains)))


def _lead(values: Ints | Mask, sides: list[Ints]) -> float:
    group, others = (values[side].sum() / len(side) for side in sides)
    return float(others - group)


def _shares(column: Column, side: Ints, weights: Floats | None = None) -> Floats:
    """For each code, with the unknown last, the side's share."""
    places = len(column.labels) + 1
    return np.bincount(column.codes[side] % places, weights, places) / len(side)


def _parts(group_data: GroupData, among: Mask, sides: list[Ints]) -> Floats:
    # Whole numbers add up to the same in any order.
    base = np.rint(group_data.merit[among] * CERTAIN).mean() / CERTAIN
    pulls = [np.rint(slopes(group_data.merit[side], base) * CERTAIN) for side in sides]
    everyone = np.flatnonzero(among)
    parts = []
    for column in group_data.population.features:
        effects = group_data.effects[column.name]
        group, others = (_shares(column, side, pull) for side, pull in zip(sides, pulls, strict=True))
        parts.append((others - group) @ (effects - _shares(column, everyone) @ effects) / CERTAIN)
    return np.round(parts, 9)


def _contrast(group_data: GroupData, column: Column, sides: list[Ints]) -> Contrast | None:
    effects = group_data.effects[column.name]
    sign = direction(column, effects)
    order = np.argsort(grades(column, effects)[:-1], kind="stable")
    if len(order) < 2 or (column.ordered and not sign):
        return None
    group, others = (_shares(column, side)[order] for side in sides)
    if sign:
        group, others = group.cumsum(), others.cumsum()
    else:  # Of the categories, only one is named, and it must be an unfavourable one.
        order, group, others = (each[: max(1, (effects[:-1] < 0).sum())] for each in (order, group, others))
    place = int(np.abs(group - others)[: len(column.labels) - 1].argmax())
    operator = "=" if not sign or not place else "<=" if sign > 0 else ">="
    condition = Condition(column=column.name, operator=operator, values=(column.labels[order[place]],))
    return Contrast(condition=condition, group=round(group[place], 9), others=round(others[place], 9))
