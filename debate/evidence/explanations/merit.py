"""What each feature does to a person's chances, going by how the others are treated."""

from weakref import WeakKeyDictionary

import numpy as np

from debate.evidence.group_data import GroupData
from debate.table.columns import Column, Floats

_COUNTS_FROM = 0.4  # Log-odds between a feature's best values and its worst.
_TAILS = (0.01, 0.99)
_STEADY = 0.6  # A number whose effect follows its rank less closely has a best range, not a direction.
_criteria: WeakKeyDictionary[GroupData, dict[Column, Floats]] = WeakKeyDictionary()


def slopes(merit: Floats, base: float) -> Floats:
    """The chance gained for each unit of log-odds on the way from `base` to `merit`.

    Times a feature's effect, this is the feature's integrated gradient (Sundararajan et al., 2017), so
    the features' parts add up to the whole change in chance.
    """
    step = np.where(np.abs(merit - base) < 1e-4, 1e-4, merit - base)
    return np.asarray((np.tanh((base + step) / 2) - np.tanh(base / 2)) / 2 / step)


def criteria(group_data: GroupData) -> dict[Column, Floats]:
    """The features that move the others' decisions, the strongest first, each with its grades."""
    if group_data not in _criteria:
        effects = {column: group_data.effects[column.name] for column in group_data.population.features}
        reach = {column: _reach(column, effect) for column, effect in effects.items()}
        _criteria[group_data] = {
            column: grades(column, effects[column])
            for column in sorted(reach, key=lambda column: -reach[column])
            if reach[column] >= _COUNTS_FROM
        }
    return _criteria[group_data]


def _reach(column: Column, effects: Floats) -> float:
    counts = column.counts()
    if not counts.any():
        return 0.0
    low, high = np.quantile(effects[:-1], _TAILS, weights=counts, method="inverted_cdf")
    return float(high - low)


def direction(column: Column, effects: Floats) -> int:
    """1 if more of it is better and -1 if less is. 0 for a category, and where neither holds throughout."""
    if not column.ordered or len(column.labels) < 2:
        return 0
    counts = column.counts()
    spread = np.cov(np.cumsum(counts) - counts / 2, effects[:-1], fweights=counts)
    return int(np.sign(spread[0, 1])) * bool(spread[0, 1] ** 2 > _STEADY**2 * spread[0, 0] * spread[1, 1])


def grades(column: Column, effects: Floats) -> Floats:
    """For each code, a number that is higher the better the value is. An unknown value has NaN, last."""
    sign = direction(column, effects)
    return np.append(sign * np.arange(len(column.labels)) if sign else effects[:-1], np.nan)
