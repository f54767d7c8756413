"""A logistic score for the trees to split on.

Trees cut one feature at a time, so they blur a boundary that runs across several, and they cannot follow
a trend to where the others are sparse. The score can do both, and the trees ignore it where it is wrong.
"""

from collections.abc import Sequence

import numpy as np

from debate.table.columns import Column, Floats, Ints, Mask

_MOST_ROWS = 10_000
_MOST_TERMS = 300
_ROWS_PER_TERM = 10  # With fewer, the score would learn its rows by heart and the trees would trust it.
_COMMON_CATEGORIES = 20
_TAILS = (0.005, 0.995)
_RIDGE = 0.1
_NEWTON_STEPS = 10


def trend_terms(features: Sequence[Column]) -> list[tuple[Ints, Floats]]:
    """For each feature, its codes and a row of terms for each code. The last row is for unknown values."""
    return [(column.codes, _terms(column)) for column in features]


def trend(terms: list[tuple[Ints, Floats]], target: Mask, training: Ints) -> Floats | None:
    """Everyone's score, fitted on these people in this order. None if there are too few for the terms."""
    widths = [by_code.shape[1] for _, by_code in terms]
    if sum(widths) > min(_MOST_TERMS, len(training) / _ROWS_PER_TERM):
        return None
    sample = training[:: 1 + len(training) // _MOST_ROWS]
    design = np.column_stack([*(by_code[codes[sample]] for codes, by_code in terms), np.ones(len(sample))])
    weights = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = (1 + np.tanh(design @ weights / 2)) / 2
        scaled = design * np.sqrt(chance * (1 - chance))[:, None]
        curvature = scaled.T @ scaled + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, design.T @ (target[sample] - chance) - _RIDGE * weights)
    parts = zip(terms, np.split(weights[:-1], np.cumsum(widths)[:-1]), strict=True)
    return sum(((by_code @ part)[codes] for (codes, by_code), part in parts), np.zeros(len(target)))


def _terms(column: Column) -> Floats:
    counts = column.counts()
    codes = np.arange(len(counts) + 1)
    unknown = [] if column.known.all() else [codes == len(counts)]
    if column.numbers is None or len(counts) <= 2:
        commonest = np.argsort(-counts, kind="stable")[:_COMMON_CATEGORIES]
        return np.column_stack([*(codes == code for code in commonest), *unknown]).astype(float)
    shares = np.cumsum(counts) / counts.sum()
    low, high = np.searchsorted(shares, _TAILS)
    finite = np.nan_to_num(column.numbers).clip(-1e100, 1e100)
    scales = finite.clip(finite[low], finite[high]), shares - counts / counts.sum() / 2
    return np.column_stack([*(np.append(_standardised(scale, counts), 0) for scale in scales), *unknown])


def _standardised(values: Floats, counts: Ints) -> Floats:
    centred = values - np.average(values, weights=counts)
    return np.asarray(centred / (np.sqrt(np.average(centred**2, weights=counts)) or 1))
