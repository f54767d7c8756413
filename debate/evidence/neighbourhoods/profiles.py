"""Merging people who agree on every column, in an order that the file's order cannot change."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from debate.evidence.neighbourhoods.space import Space
from debate.table.columns import Ints, Mask


class Profiles(NamedTuple):
    space: Space  # With a column for each profile.
    marks: Ints  # For each profile, how many people have it, and then the sums of their marks.
    of_people: Ints


def profile_ranks(columns: Iterable[Ints | Mask], people: int) -> Ints:
    """Number the distinct rows from 0 in lexicographic order. Codes must be -1 or more."""
    keys = np.zeros(people, dtype=np.int64)
    possible = 1
    for codes in columns:
        radix = int(codes.max(initial=0)) + 2
        if possible * radix >= 2**62:
            keys = _ranks(keys)
            possible = int(keys.max(initial=0)) + 1
            if possible == people:  # Everyone is told apart already, so no later column can matter.
                return keys
        keys *= radix
        keys += codes
        keys += 1
        possible *= radix
    return _ranks(keys)


def _ranks(keys: Ints) -> Ints:
    # Hashing first leaves only the distinct keys to sort.
    return np.asarray(pd.factorize(keys, sort=True)[0], dtype=np.int64)


def merge_profiles(space: Space, marks: Ints) -> Profiles:
    """`marks` has a row for each person: what they add to a tally."""
    # Sorting on the costliest and coarsest features first puts near profiles side by side.
    order = np.lexsort((space.levels.max(axis=1), space.ordered, -space.weights))
    order = order[space.weights[order] > 0]
    profiles = profile_ranks((space.levels[feature] for feature in order), len(marks))
    people = np.bincount(profiles)
    examples = np.empty_like(people)
    examples[profiles] = np.arange(len(profiles))
    # bincount adds in floating point, which is exact for whole numbers far beyond these sums.
    sums = [np.bincount(profiles, mark).astype(np.int64) for mark in marks.T]
    merged = Space(
        space.levels[order].take(examples, axis=1), space.ordered[order], space.weights[order], space.mismatch
    )
    return Profiles(merged, np.column_stack([people, *sums]), profiles)
