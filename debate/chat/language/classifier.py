"""A linear support vector machine over named features, small enough to fit whenever a chat starts."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_PENALTY = 0.2
_STEPS = 25
_UNSEEN = 0.5


class Classifier:
    """Scores each label against the rest: about 1 for a typical example of it, 0 or less for another's."""

    def __init__(self, rows: Sequence[Mapping[str, float]], labels: Sequence[str]) -> None:
        self._labels = list(dict.fromkeys(labels))
        self._index: dict[str, int] = {}
        columns = np.array([self._index.setdefault(name, len(self._index)) for row in rows for name in row])
        starts = np.cumsum([0, *map(len, rows)])
        self._unseen_rarity = 1 + np.log(1 + len(rows))
        self._rarity = self._unseen_rarity - np.log(1 + np.bincount(columns))
        values = np.array([value for row in rows for value in row.values()]) * self._rarity[columns]
        values /= np.repeat(np.sqrt(np.add.reduceat(values**2, starts[:-1])), np.diff(starts))
        table = csr_array((values.astype(np.float32), columns, starts))
        self._weights = _fit(table, np.array(labels)[:, None] == np.array(self._labels))

    def scores(self, row: Mapping[str, float]) -> dict[str, float]:
        known = [name for name in row if name in self._index]
        columns = [self._index[name] for name in known]
        values = np.array([row[name] for name in known]) * self._rarity[columns]
        # Unseen features count towards the length, so a sentence of strange words scores low everywhere.
        unseen = sum(value**2 for name, value in row.items() if name not in self._index)
        length = np.sqrt((values**2).sum() + _UNSEEN * unseen * self._unseen_rarity**2) or 1.0
        scores = (values[:, None] * self._weights[columns]).sum(axis=0) / length
        return dict(zip(self._labels, scores.tolist(), strict=True))


def _fit(table: csr_array, wanted: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Minimise the squared hinge loss by accelerated projected gradient descent on its dual."""
    sign = np.where(wanted, 1, -1).astype(np.float32)
    target = wanted.astype(np.float32)
    transposed = table.T.tocsr()
    # The row sums of the Gram matrix bound its curvature, which gives each example a safe step.
    step = 1 / (table @ (transposed @ np.ones((len(wanted), 1), dtype=np.float32)) + _PENALTY)
    dual = ahead = np.zeros_like(target)
    for count in range(_STEPS):
        moved = ahead + step * (target - table @ (transposed @ ahead) - _PENALTY * ahead)
        moved *= moved * sign > 0
        dual, ahead = moved, moved + count / (count + 3) * (moved - dual)
    return np.asarray(transposed @ dual)
