"""The audit of one group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from debate.audit.commands import Opener
from debate.audit.finding import group_finding, with_model
from debate.audit.hotspots import hotspots
from debate.audit.luck import flags_by_chance
from debate.audit.plan import name_of_group
from debate.audit.regions import cuts_of
from debate.audit.results import GroupResult, StrongCase
from debate.evidence.census import census, strongest_first
from debate.evidence.inquiry import Inquiry
from debate.evidence.verdict import judge
from debate.progress import Progress

_CASES_WITH_A_FINDING = 3


@dataclass(frozen=True, eq=False)
class GroupAudit:
    result: GroupResult
    people: pd.DataFrame  # The refused, strongest first, indexed by their position in the table.
    notes: tuple[str, ...]


def audit_group(
    inquiry: Inquiry, opener: Opener, *, groups: int, scheduler: str | None, progress: Progress
) -> GroupAudit:
    population, refused = inquiry.population, inquiry.refused
    judgement = judge(census(inquiry, refused, progress, scheduler=scheduler))
    cuts = [cuts_of(column) for column in population.features]
    finding = group_finding(inquiry, judgement, cuts, groups)
    found = finding.verdict == "biased"

    profiles = population.profiles(refused)
    order = strongest_first(inquiry, refused, judgement, profiles)
    rows = population.rows[refused[order]]
    people = pd.DataFrame(
        {
            "subject": pd.array(inquiry.ids.of(rows), dtype="str"),
            "group": name_of_group(inquiry.settings),
            "verdict": judgement.verdict[order],
            "strength": judgement.strength[order],
            "reason": judgement.reason[order] if len(order) else np.array([], dtype=str),
            "marginal": judgement.marginal[order],
        },
        index=rows,
    )

    flagged = np.zeros(len(population), dtype=bool)
    flagged[refused] = judgement.biased
    accused = order[judgement.biased[order]]
    # People who agree on everything would have the same debate.
    unlike = accused[np.sort(np.unique(profiles[accused], return_index=True)[1])]
    strongest = [
        StrongCase(
            subject=inquiry.ids.of_row(int(population.rows[person])),
            strength=float(strength),
            traits={column.name: column.label(person) for column in population.features},
            command=opener(inquiry, int(population.rows[person])),
        )
        for place in unlike[: _CASES_WITH_A_FINDING if found else 1]
        for person, strength in [(refused[place], judgement.strength[place])]
    ]
    result = GroupResult(
        group=name_of_group(inquiry.settings),
        finding=finding.verdict,
        reason=finding.reason,
        count=int(population.in_group.sum()),
        refused=len(refused),
        biased=len(accused),
        marginal=int(judgement.marginal.sum()),
        not_shown=int((judgement.verdict == "not-shown").sum()),
        inconclusive=int((judgement.verdict == "inconclusive").sum()),
        by_chance=flags_by_chance(inquiry, judgement.case, order),
        gap=finding.gap,
        local_gap=finding.local_gap,
        where=hotspots(population, cuts, flagged) if found else (),
        strongest=tuple(strongest),
    )
    return GroupAudit(result, people, _notes(inquiry))


def _notes(inquiry: Inquiry) -> tuple[str, ...]:
    giveaways = [
        f"{name} alone determines the decision, so it explains any gap away. If it is the classifier's own "
        "score, leave it out with --ignore; if it is a legitimate rule, list it in --features."
        for name in with_model(inquiry).giveaways
    ]
    return (*giveaways, *inquiry.notes)
