"""The cases of many subjects at once."""

import numpy as np

from debate.evidence.case import TALLY_FIELDS, Case, build_case
from debate.evidence.dossier import tally_of
from debate.evidence.hearing import Hearing, docket_ids
from debate.evidence.inquiry import Inquiry
from debate.evidence.verdict import judge
from debate.neighbourhoods.profiles import profile_ranks
from debate.progress import Progress, silent
from debate.table.columns import Ints


def census(
    inquiry: Inquiry, people: Ints, progress: Progress = silent, *, scheduler: str | None = None
) -> Case:
    """The case of each of these people, exactly as their own debates would have it."""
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
