"""The but-for chance: that a refused member of the group would have been favoured outside it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from debate.evidence.estimates.logistic import chance_of
from debate.table.columns import Floats

if TYPE_CHECKING:
    from debate.evidence.group_data import GroupData

_DIGITS = 4
_Z = 1.96


@dataclass(frozen=True)
class ButFor:
    chance: float
    low: float
    high: float


@dataclass(frozen=True)
class Harmed:
    """How many of the refused would have been favoured outside the group."""

    size: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class ButFors:
    """Arrays have an entry for each person, which is 0 for anyone who has no case."""

    chance: Floats
    low: Floats
    high: Floats
    harmed: Harmed

    def of(self, person: int) -> ButFor:
        return ButFor(*(float(each[person]) for each in (self.chance, self.low, self.high)))


def but_for(group_data: "GroupData") -> ButFors:
    fits, population, finding = group_data.fits, group_data.population, group_data.finding
    others, members = fits.as_others, fits.as_members
    margin = _Z * np.hypot(others.doubt, members.doubt)
    chance, low, high = (
        _but_for(others.log_odds + side * margin / 2, members.log_odds - side * margin / 2)
        for side in (0, -1, 1)
    )
    low = low * group_data.pattern
    flipped = group_data.flips.holds if group_data.flips else False
    chance, low, high = (
        np.round(np.maximum(each, flipped) * population.has_case, _DIGITS) for each in (chance, low, high)
    )
    size = float(np.sort(chance).sum())
    spread = (finding.gap.high - finding.gap.low) / 2 * population.in_group.sum()
    bounds = np.clip([size - spread, size + spread], finding.flips or 0, population.has_case.sum())
    return ButFors(chance, low, high, Harmed(*(round(float(each), 1) for each in (size, *bounds))))


def _but_for(as_others: Floats, as_members: Floats) -> Floats:
    """From the log-odds of the favourable decision."""
    return np.maximum(0, 1 - chance_of(-as_others) / chance_of(-as_members))
