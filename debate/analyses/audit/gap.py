"""The test behind a group's finding: is there a gap that the features do not explain?

The statistic is the sum of (propensity − membership) × (decision − expected). It is wrong only where both
models are, and it gives no weight to people who have no counterpart on the other side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import NormalDist

import numpy as np

from debate.analyses.audit.regions import Cuts, narrowing
from debate.evidence.estimates.expected import propensities
from debate.evidence.facts import CERTAIN
from debate.evidence.group_data import GroupData
from debate.table.columns import Floats

# One-sided chances of a false finding, shared among all the groups of an audit.
_ERROR_OVERALL = 0.02
_ERROR_BY_DEPTH = (0.01, 0.01)
# Gaps below these could be the models' own error, which more rows do not average away.
_FLOOR_OVERALL = 0.01
_FLOOR_IN_A_REGION = 0.03


@dataclass(frozen=True)
class Gap:
    """How much less often the group is favoured than comparable others, with corrected bounds."""

    size: float
    low: float
    high: float
    region: str | None  # None for the whole group.
    shown: bool


def unexplained_gaps(group_data: GroupData, cuts: Sequence[Cuts], groups: int) -> tuple[Gap, Gap | None]:
    """The gap over the whole group and, if one stands out from all the regions searched, a local one."""
    terms = _terms(group_data)
    overall = _gap(terms.sum(axis=1), _ERROR_OVERALL / groups, _FLOOR_OVERALL, None)
    if overall.shown:
        return overall, None
    conditions = sum(len(each.phrases) for each in cuts)
    regions = narrowing(cuts, np.ones(terms.shape[1], dtype=bool), terms, _standard_score)
    for depth, region in enumerate(islice(regions, len(_ERROR_BY_DEPTH)), start=1):
        error = _ERROR_BY_DEPTH[depth - 1] / groups / (conditions**depth / depth)
        local = _gap(terms[:, region.holds].sum(axis=1), error, _FLOOR_IN_A_REGION, str(region))
        if local.shown:
            return overall, local
    return overall, None


def _terms(group_data: GroupData) -> Floats:
    """Each person's share of the shortfall, of its two variances and of the group's weight, in millionths."""
    population = group_data.population
    propensity = propensities(population)
    surprise = population.favourable - group_data.expected / CERTAIN
    shortfall = (propensity - population.in_group) * surprise
    if_shuffled = propensity * (1 - propensity) * surprise**2
    weight = population.in_group * (1 - propensity)
    return np.asarray(np.rint(np.array([shortfall, shortfall**2, if_shuffled, weight]) * CERTAIN))


def _measures(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """The shortfall in people, its standard error, and the weight of the group."""
    shortfall, observed, if_shuffled, weight = sums / CERTAIN
    # The observed variance alone is near 0 in a few people who were all refused; so is any in very few.
    return shortfall, np.sqrt(np.maximum(observed, if_shuffled) + 1), weight


def _standard_score(sums: Floats) -> Floats:
    shortfall, error, weight = _measures(sums)
    return (shortfall - _FLOOR_IN_A_REGION * weight) / error


def _gap(sums: Floats, chance: float, floor: float, region: str | None) -> Gap:
    shortfall, error, weight = _measures(sums)
    margin = -NormalDist().inv_cdf(chance) * error
    bounds = (shortfall + margin * np.array([0, -1, 1])) / max(float(weight), 1 / CERTAIN)
    size, low, high = np.clip(bounds, -1, 1).tolist()
    return Gap(size, low, high, region, shown=low > floor)
