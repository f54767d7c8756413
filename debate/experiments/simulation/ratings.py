"""Bradley–Terry ratings from who won before the lay judge.

The proponent wins with log-odds r(proponent) − r(opponent) + h. There is one h for biased cases and one for
fair cases, which takes up the two sides' unequal odds.
"""

from collections.abc import Sequence

import numpy as np

from debate.table.columns import Floats, Ints, Mask

ELO = 400 / np.log(10)  # Points to a unit of log-odds.
_RESAMPLES = 400
_RIDGE = 0.1  # Keeps an unbeaten agent's rating finite, and the ratings' mean at 0.
_NEWTON_STEPS = 25


def resamples(tables: Ints, biased: Mask, seed: int) -> Floats:
    """How much each case counts: 1 in the first row, and then in each Bayesian bootstrap sample.

    Cases from one table tend to go the same way, so whole tables are resampled. Each half keeps its size.
    """
    weights = np.random.default_rng(seed).exponential(size=(1 + _RESAMPLES, tables.max() + 1))[:, tables]
    weights[0] = 1
    for half in (biased, ~biased):
        weights[:, half] /= weights[:, half].mean(axis=1, keepdims=True)
    return weights


def with_range(estimates: Floats) -> tuple[float, float, float]:
    """The estimate from the first row of `resamples`, and the middle 95% of those from the rest."""
    low, high = np.quantile(estimates[1:], (0.025, 0.975))
    return round(float(estimates[0]), 6), round(float(low), 6), round(float(high), 6)


def ratings(pairs: Sequence[tuple[int, int]], won: Mask, biased: Mask, weights: Floats) -> Floats:
    """`won` is cases × pairs, for the proponent. Returns a row of Elo points for each row of `weights`."""
    agents = np.eye(1 + max(map(max, pairs)))
    contrasts = np.array([agents[proponent] - agents[opponent] for proponent, opponent in pairs])
    design = np.vstack([np.hstack([contrasts, np.tile(half, (len(pairs), 1))]) for half in np.eye(2)])
    wins = np.hstack([weights[:, half] @ won[half] for half in (biased, ~biased)])
    played = np.repeat([biased.sum(), (~biased).sum()], len(pairs))
    # The sides' odds are held far more loosely, so that they, and not the ratings, take up what they can.
    ridge = np.diag([_RIDGE] * len(agents) + [_RIDGE / 100] * 2)

    fitted = np.zeros((len(weights), design.shape[1]))
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-fitted @ design.T))
        slope = (wins - played * chance) @ design - fitted @ ridge
        curvature = (design.T * (played * chance * (1 - chance))[:, None]) @ design + ridge
        fitted += np.clip(np.linalg.solve(curvature, slope[..., None])[..., 0], -1, 1)
    return np.asarray(ELO * fitted[:, : len(agents)])
