"""The cases of many subjects at once."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from debate.evidence.case import Case, build_case
from debate.evidence.group_data import GroupData
from debate.evidence.neighbourhoods.cluster import cluster_at
from debate.evidence.neighbourhoods.counting import TASK, Workers, count_balls
from debate.evidence.neighbourhoods.profiles import Profiles, merge_profiles, profile_ranks
from debate.evidence.neighbourhoods.selection import Selection
from debate.evidence.neighbourhoods.space import Space
from debate.evidence.neighbours import Neighbours, docket_ids, measures_of
from debate.evidence.subject import tally_of
from debate.evidence.tallies import TALLY_FIELDS, Tallies
from debate.support.progress import Progress, silent
from debate.table.columns import Ints, Mask


class _Found(NamedTuple):
    """Each has a row for each subject and a column for each neighbourhood."""

    tallies: Ints
    objective: Mask
    counted: Mask


def all_cases(
    group_data: GroupData, people: Ints, progress: Progress = silent, *, scheduler: str | None = None
) -> Case:
    """The case of each of these people, exactly as their own debates would have it.

    `scheduler` is the address of a Dask cluster to count on.
    """
    with nullcontext() if scheduler is None else cluster_at(scheduler) as cluster:
        if len(people) and all(map(_is_countable, group_data.settings.docket)):
            return _case(
                group_data, people, _counted(group_data, people, progress, cluster.count if cluster else None)
            )
    return cases_one_by_one(group_data, people, progress)


def cases_one_by_one(group_data: GroupData, people: Ints, progress: Progress = silent) -> Case:
    """One subject at a time: slow, but good for any docket, and what the counts are tested against."""
    docket = group_data.settings.docket
    ids = docket_ids(docket)
    tallies = np.zeros((len(people), len(ids), len(TALLY_FIELDS)), dtype=np.int64)
    objective = np.ones(tallies.shape[:2], dtype=bool)
    counted = np.zeros_like(objective)
    for subject, row in enumerate(group_data.population.rows[people].tolist()):
        for found in Neighbours(group_data, row).gather_all(docket):
            cell = subject, ids.index(found.id)
            tallies[cell], objective[cell], counted[cell] = tally_of(found), found.objective, True
        progress(TASK, subject + 1, len(people))
    return _case(group_data, people, _Found(tallies, objective, counted))


def _case(group_data: GroupData, people: Ints, found: _Found) -> Case:
    return build_case(
        group_data.rules,
        docket_ids(group_data.settings.docket),
        tallies=found.tallies,
        expected=group_data.expected[people],
        objective=found.objective,
        counted=found.counted,
        obstacle=group_data.obstacle,
        measures=measures_of(group_data, people),
    )


def _is_countable(selection: Selection) -> bool:
    return selection.model_copy(update={"exact": ()}).is_plain_ball


def _counted(group_data: GroupData, people: Ints, progress: Progress, cluster: Workers | None) -> _Found:
    docket = group_data.settings.docket
    matches = [_matched_features(group_data, people[0], selection) for selection in docket]
    farthest = group_data.space.farthest

    @cache
    def profiles(matched: frozenset[str]) -> Profiles:
        return merge_profiles(_space_matching(group_data, matched), group_data.marks)

    # A size never counts the subject, who is in every ball until taken out below.
    sizes = np.array([0 if each.k is None else each.k + 1 for each in docket])
    limits = [farthest if each.radius is None else min(farthest, each.radius) for each in docket]
    radii = np.tile(limits, (len(people), 1))
    tallies = np.empty((*radii.shape, len(TALLY_FIELDS)), dtype=np.int64)
    for matched in dict.fromkeys(matches):
        balls = np.flatnonzero([each == matched for each in matches])
        radii[:, balls], tallies[:, balls] = count_balls(
            profiles(matched), people, sizes[balls], radii[:, balls], progress, cluster
        )

    held = Tallies.of(tallies).size
    counted = np.ones(radii.shape, dtype=bool)
    for earlier, later in combinations(range(len(docket)), 2):
        # Balls with the same matches are nested, so they have the same members if they have as many.
        same = np.flatnonzero(held[:, earlier] == held[:, later])
        if len(same) and matches[earlier] != matches[later]:
            # Otherwise their overlap, which is a ball too, must also have as many.
            both = profiles(matches[earlier] | matches[later])
            narrower = np.minimum(radii[same, earlier], radii[same, later])[:, None]
            _, overlap = count_balls(both, people[same], np.array([0]), narrower, progress, cluster)
            same = same[Tallies.of(overlap).size[:, 0] == held[same, later]]
        counted[same, later] = False
    if not group_data.rules.count_subject:
        tallies -= group_data.marks[people, None]
    tallies[~counted] = 0
    return _Found(tallies, np.ones_like(counted), counted)


def _matched_features(group_data: GroupData, person: int, selection: Selection) -> frozenset[str]:
    if selection.exact:  # `Neighbours` refuses a name that is not a feature's.
        Neighbours(group_data, int(group_data.population.rows[person])).member_rows(selection)
    return frozenset(map(group_data.table.name_of, selection.exact))


def _space_matching(group_data: GroupData, matched: frozenset[str]) -> Space:
    """The space with one more feature, which puts anyone who does not match beyond every radius."""
    space, population = group_data.space, group_data.population
    if not matched:
        return space
    codes = [column.codes for column in population.features if column.name in matched]
    return replace(
        space,
        levels=np.vstack([space.levels, profile_ranks(codes, len(population))], dtype=space.levels.dtype),
        ordered=np.append(space.ordered, False),
        weights=np.append(space.weights, space.weights.sum() + 1),
    )
