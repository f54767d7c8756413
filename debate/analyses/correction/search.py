"""Finding the lightest set of further features that turns a prediction round."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from debate.support.progress import Progress, silent
from debate.table.columns import Floats, Ints, Mask

EXACT_FEATURES = 12
_QUERIES_A_BATCH = 4_000
_TASK = "Searching for corrections"

# For each row, the share of favourable decisions given only its known features (rows × features).
Shares: TypeAlias = Callable[[Ints, Mask], Floats]


def predicts_favourable(shares: Floats) -> Mask:
    return shares > 0.5


def is_exact(known: Mask) -> bool:
    return int((~known).sum()) <= EXACT_FEATURES


def corrections(
    shares: Shares, rows: Ints, wanted: Mask, *, weights: Floats, known: Mask, progress: Progress = silent
) -> Mask:
    """The features to add (rows × features) for each row's prediction to be as wanted. None, if none do.

    No row may have the wanted prediction already, and every unknown feature must weigh something.
    """
    search = _exact if is_exact(known) else _greedy
    return search(shares, rows, wanted, weights, known, progress)


def _exact(
    shares: Shares, rows: Ints, wanted: Mask, weights: Floats, known: Mask, progress: Progress
) -> Mask:
    """More information can undo a correction, so no subset can be skipped: try them from the lightest."""
    unknown = np.flatnonzero(~known)
    subsets = np.zeros((2 ** len(unknown) - 1, len(known)), dtype=bool)
    subsets[:, unknown] = (np.arange(1, len(subsets) + 1)[:, None] >> np.arange(len(unknown))) & 1
    subsets = subsets[np.lexsort((subsets.sum(axis=1), np.round(subsets @ weights, 9)))]
    added = np.zeros((len(rows), len(known)), dtype=bool)
    left = np.arange(len(rows))
    tried = 0
    while len(left) and tried < len(subsets):
        # Batches start small, since most corrections are light.
        batch = subsets[tried : tried + max(1, min(tried + 8, _QUERIES_A_BATCH // len(left)))]
        answers = shares(np.repeat(rows[left], len(batch)), np.tile(batch | known, (len(left), 1)))
        works = predicts_favourable(answers).reshape(len(left), -1) == wanted[left, None]
        found = works.any(axis=1)
        added[left[found]] = batch[works[found].argmax(axis=1)]
        left, tried = left[~found], tried + len(batch)
        progress(_TASK, tried if len(left) else len(subsets), len(subsets))
    return added


def _greedy(
    shares: Shares, rows: Ints, wanted: Mask, weights: Floats, known: Mask, progress: Progress
) -> Mask:
    """Add what helps most for its weight until the prediction turns, then drop what was not needed."""
    shown = np.tile(known, (len(rows), 1))
    current = shares(rows, shown)
    left = np.arange(len(rows))
    steps = int((~known).sum())
    for step in range(steps):
        options = np.nonzero(~shown[left])[1].reshape(len(left), -1)
        trials = np.repeat(shown[left], options.shape[1], axis=0)
        trials[np.arange(len(trials)), options.ravel()] = True
        answers = shares(np.repeat(rows[left], options.shape[1]), trials).reshape(options.shape)
        works = predicts_favourable(answers) == wanted[left, None]
        gains = np.where(wanted[left, None], 1, -1) * (answers - current[left, None]) / weights[options]
        lightest = np.where(works, weights[options], np.inf).argmin(axis=1)
        found = works.any(axis=1)
        best = np.arange(len(left)), np.where(found, lightest, gains.argmax(axis=1))
        shown[left, options[best]], current[left] = True, answers[best]
        left = left[~found]
        progress(_TASK, step + 1 if len(left) else steps, steps)
        if not len(left):
            break
    shown[left] = known
    for feature in np.argsort(-weights, kind="stable"):
        if len(holders := np.flatnonzero(shown[:, feature] & ~known[feature])):
            without = shown[holders] & (np.arange(len(known)) != feature)
            still = predicts_favourable(shares(rows[holders], without)) == wanted[holders]
            shown[holders[still], feature] = False
    return shown & ~known
