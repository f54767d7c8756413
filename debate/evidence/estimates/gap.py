"""The test behind a group's finding: is there a gap that the features do not explain?

The statistic is the sum of (propensity − membership) × (decision − expected). It is wrong only where both
models are, and it gives no weight to people who have no counterpart on the other side.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import NormalDist

import numpy as np

from debate.evidence.description import in_words
from debate.evidence.estimates.fits import Fits
from debate.evidence.estimates.logistic import upper_tail
from debate.evidence.estimates.regions import cuts_of, narrowing
from debate.evidence.facts import CERTAIN
from debate.evidence.neighbourhoods.counting import count_balls
from debate.evidence.neighbourhoods.profiles import merge_profiles
from debate.evidence.neighbourhoods.space import build_space
from debate.support.progress import silent
from debate.table.columns import Floats, Mask

# One-sided chances of a false finding, shared among all the groups of an audit.
_ERROR_OVERALL = 0.025
_ERROR_BY_DEPTH = (0.01, 0.005)
_ERROR_NEARBY = 0.005
# A local gap below this could be the models' own error, which more rows do not average away.
_LOCAL_FLOOR = 0.03
_SIZES = (50, 200, 800)
_MOST_CENTRES = 1_000
_MOST_NEIGHBOURHOODS = 20


@dataclass(frozen=True)
class Gap:
    """How much less often the group is favoured than comparable others, with corrected bounds."""

    size: float
    low: float
    high: float
    region: str | None  # None for the whole group.
    shown: bool


@dataclass(frozen=True, eq=False)
class Measured:
    """The gap among some people, before any correction for the number of groups."""

    size: float
    error: float
    allowed: float  # The chance of a false finding that this test is allowed.
    holds: Mask
    region: str | None = None

    def gap(self, groups: int = 1, unrecorded: float = 0) -> Gap:
        """`unrecorded` is a share that is put down to something that the table lacks."""
        margin = -NormalDist().inv_cdf(self.allowed / groups) * self.error
        size, low, high = np.clip(self.size - unrecorded + margin * np.array([0, -1, 1]), -1, 1).tolist()
        return Gap(size, low, high, self.region, shown=low > (_LOCAL_FLOOR if self.region else 0))

    def p_value(self, unrecorded: float = 0) -> float:
        return upper_tail((self.size - unrecorded) / self.error)


class GapTest:
    def __init__(self, fits: Fits) -> None:
        self.fits = fits

    @cached_property
    def terms(self) -> Floats:
        """Each person's share of the shortfall, its two variances and the group's weight, in millionths."""
        population, propensity = self.fits.population, self.fits.propensity.chances
        surprise = population.favourable - self.fits.expected / CERTAIN
        shortfall = (propensity - population.in_group) * surprise
        if_shuffled = propensity * (1 - propensity) * surprise**2
        weight = population.in_group * (1 - propensity)
        return np.asarray(np.rint(np.array([shortfall, shortfall**2, if_shuffled, weight]) * CERTAIN))

    @cached_property
    def overall(self) -> Measured:
        return self._among(np.ones(self.terms.shape[1], dtype=bool), _ERROR_OVERALL, None)

    @cached_property
    def local(self) -> list[Measured]:
        """The regions and neighbourhoods whose gaps stand out from all that were searched."""
        return [each for each in (*self._regions(), *self._neighbourhoods()) if each.gap().shown]

    def _among(self, holds: Mask, allowed: float, region: str | None) -> Measured:
        shortfall, error, weight = _measures(self.terms[:, holds].sum(axis=1))
        return Measured(float(shortfall / weight), float(error / weight), allowed, holds, region)

    def _regions(self) -> Iterator[Measured]:
        cuts = [cuts_of(column) for column in self.fits.order.features]
        conditions = sum(len(each.phrases) for each in cuts)
        regions = narrowing(cuts, self.overall.holds, self.terms, _standard_score)
        for depth, region in enumerate(islice(regions, len(_ERROR_BY_DEPTH)), start=1):
            allowed = _ERROR_BY_DEPTH[depth - 1] / (conditions**depth / depth)
            yield self._among(region.holds, allowed, str(region))

    def _neighbourhoods(self) -> Iterator[Measured]:
        """Those of the refused, strongest first. Features weigh the same: bias may follow any of them."""
        features, population = self.fits.order.features, self.fits.population
        centres = self.fits.design.sample(population.has_case, _MOST_CENTRES)
        if not features or not len(centres):
            return
        space = build_space(features, people=len(population), distance="levels", weights={}, bins={})
        profiles = merge_profiles(space, self.terms.T.astype(np.int64))
        limits = np.full((len(centres), len(_SIZES)), space.farthest)
        radii, sums = count_balls(profiles, centres, np.array(_SIZES), limits, silent, None)
        scores = _standard_score(np.moveaxis(sums, -1, 0).astype(float))
        allowed = _ERROR_NEARBY / (len(np.unique(profiles.of_people[centres])) * len(_SIZES))
        for _ in range(_MOST_NEIGHBOURHOODS):
            centre, size = np.unravel_index(scores.argmax(), scores.shape)
            if scores[centre, size] <= -NormalDist().inv_cdf(allowed):
                return
            holds = space.distances(centres[centre]) <= radii[centre, size]
            scores[holds[centres]] = -np.inf
            yield self._among(holds, allowed, in_words(features, holds))


def _measures(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """The shortfall in people, its standard error, and the weight of the group."""
    shortfall, observed, if_shuffled, weight = sums / CERTAIN
    # The observed variance alone is near 0 in a few people who were all refused; so is any in very few.
    return shortfall, np.sqrt(np.maximum(observed, if_shuffled) + 1), np.maximum(weight, 1 / CERTAIN)


def _standard_score(sums: Floats) -> Floats:
    shortfall, error, weight = _measures(sums)
    return (shortfall - _LOCAL_FLOOR * weight) / error
