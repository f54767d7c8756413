"""Merging people who agree on every column, in an order that the file's order cannot change."""

from collections.abc import Iterable

import numpy as np

from debate.table.columns import Ints, Mask


def profile_ranks(columns: Iterable[Ints | Mask], people: int) -> Ints:
    """Number the distinct rows from 0 in lexicographic order. Codes must be -1 or more."""
    keys = np.zeros(people, dtype=np.int64)
    possible = 1
    for codes in columns:
        radix = int(codes.max(initial=0)) + 2
        if possible * radix >= 2**62:
            distinct, keys = np.unique(keys, return_inverse=True)
            possible = len(distinct)
        keys = keys * radix + codes + 1
        possible *= radix
    return np.unique(keys, return_inverse=True)[1]
