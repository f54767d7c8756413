"""The cases of many subjects at once."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from debate.evidence.case import TALLY_FIELDS, Case, build_case
from debate.evidence.dossier import tally_of
from debate.evidence.hearing import Hearing, docket_ids
from debate.evidence.inquiry import Inquiry
from debate.evidence.verdict import Judgement, judge
from debate.neighbourhoods.cluster import cluster_at
from debate.neighbourhoods.counting import TASK, Workers, count_balls
from debate.neighbourhoods.profiles import Profiles, merge_profiles, profile_ranks
from debate.neighbourhoods.selection import Selection
from debate.neighbourhoods.space import Space
from debate.progress import Progress, silent
from debate.table.columns import Ints, Mask


class _Found(NamedTuple):
    """Each has a row for each subject and a column for each neighbourhood."""

    tallies: Ints
    objective: Mask
    counted: Mask


def census(
    inquiry: Inquiry, people: Ints, progress: Progress = silent, *, scheduler: str | None = None
) -> Case:
    """The case of each of these people, exactly as their own debates would have it.

    `scheduler` is the address of a Dask cluster to count on.
    """
    with nullcontext() if scheduler is None else cluster_at(scheduler) as cluster:
        if len(people) and all(map(_is_countable, inquiry.settings.docket)):
            return _case(inquiry, people, _counted(inquiry, people, progress, cluster))
    return census_by_hearings(inquiry, people, progress)


def census_by_hearings(inquiry: Inquiry, people: Ints, progress: Progress = silent) -> Case:
    """One hearing a subject: slow, but good for any docket, and what the counts are tested against."""
    docket = inquiry.settings.docket
    ids = docket_ids(docket)
    tallies = np.zeros((len(people), len(ids), len(TALLY_FIELDS)), dtype=np.int64)
    objective = np.ones(tallies.shape[:2], dtype=bool)
    counted = np.zeros_like(objective)
    for subject, row in enumerate(inquiry.population.rows[people].tolist()):
        for found in Hearing(inquiry, row).gather_all(docket):
            cell = subject, ids.index(found.id)
            tallies[cell], objective[cell], counted[cell] = tally_of(found), found.objective, True
        progress(TASK, subject + 1, len(people))
    return _case(inquiry, people, _Found(tallies, objective, counted))


def _case(inquiry: Inquiry, people: Ints, found: _Found) -> Case:
    return build_case(
        inquiry.rules,
        docket_ids(inquiry.settings.docket),
        tallies=found.tallies,
        expected=inquiry.expected[people],
        objective=found.objective,
        counted=found.counted,
        obstacle=inquiry.obstacle,
    )


def _is_countable(selection: Selection) -> bool:
    return selection.model_copy(update={"exact": ()}).is_plain_ball


def _counted(inquiry: Inquiry, people: Ints, progress: Progress, cluster: Workers | None) -> _Found:
    docket = inquiry.settings.docket
    matches = [_matched_features(inquiry, people[0], selection) for selection in docket]
    farthest = _farthest(inquiry.space)

    @cache
    def profiles(matched: frozenset[str]) -> Profiles:
        return merge_profiles(_space_matching(inquiry, matched), inquiry.marks)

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

    held = _held(tallies)
    counted = np.ones(radii.shape, dtype=bool)
    for earlier, later in combinations(range(len(docket)), 2):
        # Balls with the same matches are nested, so they have the same members if they have as many.
        same = np.flatnonzero(held[:, earlier] == held[:, later])
        if len(same) and matches[earlier] != matches[later]:
            # Otherwise their overlap, which is a ball too, must also have as many.
            both = profiles(matches[earlier] | matches[later])
            narrower = np.minimum(radii[same, earlier], radii[same, later])[:, None]
            _, overlap = count_balls(both, people[same], np.array([0]), narrower, progress, cluster)
            same = same[_held(overlap)[:, 0] == held[same, later]]
        counted[same, later] = False
    if not inquiry.rules.count_subject:
        tallies -= inquiry.marks[people, None]
    tallies[~counted] = 0
    return _Found(tallies, np.ones_like(counted), counted)


def _held(tallies: Ints) -> Ints:
    return np.asarray(tallies[..., TALLY_FIELDS.index("group")] + tallies[..., TALLY_FIELDS.index("others")])


def _farthest(space: Space) -> int:
    return int(space.weights.sum()) * space.mismatch


def _matched_features(inquiry: Inquiry, person: int, selection: Selection) -> frozenset[str]:
    if selection.exact:  # A hearing refuses a name that is not a feature's.
        Hearing(inquiry, int(inquiry.population.rows[person])).member_rows(selection)
    return frozenset(map(inquiry.table.name_of, selection.exact))


def _space_matching(inquiry: Inquiry, matched: frozenset[str]) -> Space:
    """The space with one more feature, which puts anyone who does not match beyond every radius."""
    space, population = inquiry.space, inquiry.population
    if not matched:
        return space
    codes = [column.codes for column in population.features if column.name in matched]
    return replace(
        space,
        levels=np.vstack([space.levels, profile_ranks(codes, len(population))], dtype=space.levels.dtype),
        ordered=np.append(space.ordered, False),
        weights=np.append(space.weights, space.weights.sum() + 1),
    )


def strongest_case(inquiry: Inquiry, progress: Progress = silent) -> tuple[float, int]:
    """The strength and table row of the strongest case; any member of the group if none was refused."""
    population = inquiry.population
    people = inquiry.refused if len(inquiry.refused) else np.flatnonzero(population.in_group)
    judgement = judge(census(inquiry, people, progress))
    best = strongest_first(inquiry, people, judgement, population.profiles(people))[0]
    return float(judgement.strength[best]), int(population.rows[people[best]])


def strongest_first(inquiry: Inquiry, people: Ints, judgement: Judgement, profiles: Ints) -> Ints:
    """Places in `people`. Ties go by profile and then by id, so that the file's order plays no part."""
    id, rows = inquiry.settings.id, inquiry.population.rows[people]
    by_id = [inquiry.table[id].codes[rows]] if id else []
    blind = judgement.verdict == "inconclusive"
    return np.lexsort((*by_id, profiles, -judgement.margin, blind, -judgement.strength))
