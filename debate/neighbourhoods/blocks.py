"""A space laid out for counting: identical people merged, and the profiles cut into boxed blocks."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from debate.neighbourhoods.profiles import profile_ranks
from debate.neighbourhoods.space import Space
from debate.table.columns import MISSING, Ints

WIDTH = 128

Lanes = NDArray[np.unsignedinteger[Any]]


class Blocks(NamedTuple):
    """Coordinates have the narrowest type that holds every distance, so that a register holds the most."""

    points: Lanes  # Blocks × features × WIDTH.
    lows: Lanes  # Features × blocks: the corners of each block's box.
    highs: Lanes
    caps: Lanes  # The most that each feature can cost.
    scales: int  # The first so many features cost their difference up to the cap; the rest, all or nothing.
    people: Ints  # How many have each profile. The last block is padded with profiles that no one has.
    marks: Ints  # Profiles × marks, summed over those people.


def merge_profiles(space: Space, marks: Ints) -> tuple[Blocks, Ints]:
    """The blocks, and each person's profile. `marks` is what each person adds to a tally."""
    caps = space.weights * space.mismatch
    variety = space.levels.max(axis=1, initial=0)
    # Sorting on the costliest, coarsest features first gives the blocks the tightest boxes.
    order = np.lexsort((variety, space.ordered, -caps))
    profiles = profile_ranks((space.levels[feature] for feature in order), len(marks))
    people = np.bincount(profiles)
    slots = -(-len(people) // WIDTH) * WIDTH
    examples = np.full(slots, profiles.argmax())
    examples[profiles] = np.arange(len(profiles))

    # A missing level lies a whole cap beyond the top one.
    largest = max(caps.sum() + 1, 2 * caps.max(initial=0), variety.max(initial=0) + 1)
    lane = np.min_scalar_type(largest)
    features = np.argsort(~space.ordered, kind="stable")
    points = np.empty((slots // WIDTH, len(features), WIDTH), dtype=lane)
    for place, feature in enumerate(features):
        levels = space.levels[feature, examples].reshape(-1, WIDTH)
        if space.ordered[feature]:
            points[:, place] = np.where(levels == MISSING, 2 * caps[feature], levels * space.weights[feature])
        else:
            points[:, place] = levels - MISSING
    sums = np.zeros((slots, marks.shape[1]), dtype=np.int64)
    for total, mark in zip(sums.T, marks.T, strict=True):
        np.add.at(total, profiles, mark)
    blocks = Blocks(
        points=points,
        lows=np.ascontiguousarray(points.min(axis=2).T),
        highs=np.ascontiguousarray(points.max(axis=2).T),
        caps=caps[features].astype(lane),
        scales=int(space.ordered.sum()),
        people=np.pad(people, (0, slots - len(people))),
        marks=sums,
    )
    return blocks, profiles
