"""Situation testing with nearest neighbours (Luong, Ruggieri and Turini, 2011)."""

from dataclasses import dataclass

import numpy as np

from debate.analyses.baselines.crowd import Crowd, nearest
from debate.evidence.group_data import GroupData
from debate.evidence.neighbourhoods.space import build_space
from debate.support.progress import Progress, silent
from debate.table.columns import Floats, Ints, Mask

DEFAULT_K = 32
DEFAULT_THRESHOLD = 0.1


@dataclass(frozen=True, eq=False)
class Situations:
    """Arrays have a row for each subject."""

    tallies: Ints  # Subjects × (group, others) × (neighbours, those with the favourable decision).
    has_case: Mask  # Refused members of the group; no one else can be flagged.
    threshold: float

    @property
    def gap(self) -> Floats:
        """The others' favourable rate less the group's. NaN where a side has no one in it."""
        (group, group_favourable), (others, others_favourable) = np.moveaxis(self.tallies, 0, -1)
        # One division of whole numbers, so that 3/10 - 2/10 is exactly the threshold 0.1.
        with np.errstate(invalid="ignore"):
            return np.asarray((others_favourable * group - group_favourable * others) / (group * others))

    @property
    def flagged(self) -> Mask:
        gap = self.gap
        return self.has_case & (gap >= self.threshold) & (gap > 0)


def situation_flags(group_data: GroupData, people: Ints) -> Mask:
    """For each of these people, whether the nearest others did better than the nearest of their group."""
    return situations(group_data, people).flagged


def situations(
    group_data: GroupData,
    people: Ints,
    k: int = DEFAULT_K,
    progress: Progress = silent,
    *,
    threshold: float = DEFAULT_THRESHOLD,
) -> Situations:
    """Numbers keep their order and protected columns stay out of the distance, whatever the rules."""
    population = group_data.population
    space = build_space(
        population.features,
        people=len(population),
        distance="levels",
        weights=group_data.settings.weights,
        bins={},
    )
    crowd = Crowd(space, population)
    tallies = np.zeros((len(people), 2, 2), dtype=np.int64)
    for subject, places in crowd.subjects(people, progress):
        distances, counts = crowd.space.distances(subject), crowd.counts_without(subject)
        group, others = (nearest(distances, counts * side, k) for side in (crowd.in_group, ~crowd.in_group))
        tallies[places] = crowd.tally(group + others)
    return Situations(tallies, population.has_case[people], threshold)
