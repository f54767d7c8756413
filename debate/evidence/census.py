"""The cases of many subjects at once."""

import numpy as np

from debate.evidence.case import TALLY_FIELDS, Case, build_case
from debate.evidence.dossier import tally_of
from debate.evidence.hearing import Hearing, docket_ids
from debate.evidence.inquiry import Inquiry
from debate.evidence.verdict import judge
from debate.neighbourhoods.blocks import merge_profiles
from debate.neighbourhoods.profiles import profile_ranks
from debate.progress import Progress, silent
from debate.table.columns import Ints


def census(
    inquiry: Inquiry, people: Ints, progress: Progress = silent, *, scheduler: str | None = None
) -> Case:
    """The case of each of these people, exactly as their own debates would have it."""
    docket = inquiry.settings.docket
    if not len(people) or not all(selection.is_plain_ball for selection in docket):
        return census_by_hearings(inquiry, people, progress)
    from debate.neighbourhoods.kernel import count_balls

    blocks, profiles = merge_profiles(inquiry.space, inquiry.marks)
    centres, places = np.unique(profiles[people], return_inverse=True)
    reach = int(blocks.caps.sum())
    sizes = np.array([each.k + 1 if each.k else 0 for each in docket])
    limits = [reach if each.radius is None else min(reach, each.radius) for each in docket]
    tallies = np.zeros((len(centres), len(docket), len(TALLY_FIELDS)), dtype=np.int64)
    count_balls(blocks, centres, sizes, np.tile(limits, (len(centres), 1)), tallies)
    progress("Counting neighbours", len(people), len(people))
    held = tallies[..., 0] + tallies[..., 3]
    counted = ~np.tril(held[:, :, None] == held[:, None, :], -1).any(axis=2)[places]
    tallies = tallies[places]
    if not inquiry.rules.count_subject:
        tallies -= inquiry.marks[people, None]
    return build_case(
        inquiry.rules,
        docket_ids(docket),
        tallies=tallies * counted[..., None],
        expected=inquiry.expected[people],
        objective=np.ones_like(counted),
        counted=counted,
        obstacle=inquiry.obstacle,
    )


def census_by_hearings(inquiry: Inquiry, people: Ints, progress: Progress = silent) -> Case:
    docket = inquiry.settings.docket
    ids = docket_ids(docket)
    tallies = np.zeros((len(people), len(ids), len(TALLY_FIELDS)), dtype=np.int64)
    objective = np.ones(tallies.shape[:2], dtype=bool)
    counted = np.zeros_like(objective)
    for subject, row in enumerate(inquiry.population.rows[people].tolist()):
        for found in Hearing(inquiry, row).gather_all(docket):
            cell = subject, ids.index(found.id)
            tallies[cell], objective[cell], counted[cell] = tally_of(found), found.objective, True
        progress("Counting neighbours", subject + 1, len(people))
    return build_case(
        inquiry.rules,
        ids,
        tallies=tallies,
        expected=inquiry.expected[people],
        objective=objective,
        counted=counted,
        obstacle=inquiry.obstacle,
    )


def strongest_case(inquiry: Inquiry, progress: Progress = silent) -> tuple[float, int]:
    """The strength and table row of the strongest case; any member of the group if none was refused."""
    population = inquiry.population
    people = inquiry.refused if len(inquiry.refused) else np.flatnonzero(population.in_group)
    judgement = judge(census(inquiry, people, progress))
    keys = [column.codes[people] for column in (*population.features, *population.protected)]
    if inquiry.settings.id:
        keys.append(inquiry.table[inquiry.settings.id].codes[population.rows[people]])
    ties = profile_ranks(keys, len(people))
    blind = judgement.verdict == "inconclusive"
    best = np.lexsort((ties, -judgement.margin, blind, -judgement.strength))[0]
    return float(judgement.strength[best]), int(population.rows[people[best]])
