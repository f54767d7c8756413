"""A linear classifier of intents, shipped ready fitted so that a chat starts at once. training.py fits it."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from debate.chat.language.clauses import clauses
from debate.chat.language.embedding import embedded
from debate.chat.language.features import features
from debate.chat.language.tokens import plain

WEIGHTS = Path(__file__).with_name("weights.npz")
_MEANING = 0.6  # The length of a line's embedding, beside 1 for its word features.
_SHARPNESS = 5.0  # Turns margins into probabilities. Fitted on lines held out of training.
STEP = 0.02  # Weights are rounded to this, which makes the file small.


@dataclass(frozen=True)
class Classifier:
    """`weights` has a column for each label, and rows for `names`, the embedding and the intercept."""

    labels: NDArray[np.str_]
    names: NDArray[np.str_]
    rarity: NDArray[np.float32]
    weights: NDArray[np.int16]

    def probabilities(self, text: str, as_typed: str) -> dict[str, float]:
        """`text` has stand-ins for a table's own words, whose meaning is still to be had from `as_typed`."""
        rows, values = self.vector(text, as_typed)
        odds = np.exp(_SHARPNESS * STEP * values @ self.weights[rows])
        return dict(zip(self.labels.tolist(), (odds / odds.sum()).tolist(), strict=True))

    def vector(self, text: str, as_typed: str) -> tuple[list[int], NDArray[np.float64]]:
        """The rows of `weights` that a line touches, and by how much."""
        found = {
            self._rows[name]: size for name, size in features(clauses(text)).items() if name in self._rows
        }
        words = self.rarity[list(found)] * list(found.values())
        dense = [*_MEANING * embedded([plain(as_typed).casefold()])[0], 1.0]
        rows = [*found, *range(len(self.names), len(self.names) + len(dense))]
        return rows, np.concatenate([words / (np.linalg.norm(words) or 1), dense])

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names.tolist())}


@cache
def shipped() -> Classifier:
    with np.load(WEIGHTS) as saved:
        return Classifier(saved["labels"], saved["names"], saved["rarity"], saved["weights"])
