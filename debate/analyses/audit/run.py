"""Auditing a table."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from debate.analyses.audit.commands import Opener
from debate.analyses.audit.comparison import compare, paired_settings, side_by_side
from debate.analyses.audit.group import GroupAudit, audit_group
from debate.analyses.audit.plan import name_of_group, plan_audit
from debate.analyses.audit.rates import RateTable, rate_table
from debate.analyses.audit.report import Audit
from debate.analyses.audit.results import FORMAT_VERSION, Results, overall_finding
from debate.evidence.flips import Flipper
from debate.evidence.group_data import GroupData
from debate.evidence.population import all_hold
from debate.evidence.settings import Settings
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted
from debate.support.progress import Progress, silent
from debate.table.table import Table

MIN_SIZE = 30


def audit_table(
    table: Table,
    settings: Settings,
    opener: Opener,
    *,
    flipper: Flipper | None = None,
    against: str | None = None,
    min_size: int = MIN_SIZE,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Judge every refused member of every group, and each group as a whole. `flipper` asks the model."""
    if not isinstance(min_size, int) or min_size < 1:
        raise InputError(f"--min-size takes a whole number from 1 up, not {quoted(min_size)}.")
    if not isinstance(against, str | None):
        raise InputError("against takes the name of a column of the table, or COLUMN=VALUE.")
    settings, other = settings.resolved(table), None
    if against is not None:
        settings, other = paired_settings(table, settings, against)
    plan = plan_audit(table, settings, min_size)
    questions = plan.audited + [other.changed(group=each.group) for each in plan.audited if other]

    count = len(plan.audited)
    done: list[GroupAudit] = []
    for question in questions:
        progress("Auditing groups", len(done), len(questions))
        group_data = GroupData(
            table, question, flipper if question.favourable == settings.favourable else None
        )
        done.append(audit_group(group_data, opener, groups=count, scheduler=scheduler, progress=progress))
    progress("Auditing groups", len(done), len(questions))
    audits, rivals = done[:count], done[count:]

    notes = _merged_notes(audits)
    if other:
        notes += [
            f"For {other.favourable.column}: {note}" for note in _merged_notes(rivals) if note not in notes
        ]
    if plan.too_small:
        notes.append(
            f"Not audited: {counted(plan.too_small, 'intersection')} of fewer than "
            f"{counted(min_size, 'person', 'people')} (--min-size)."
        )
    results = Results(
        format_version=FORMAT_VERSION,
        finding=overall_finding([each.result.finding for each in audits]),
        favourable=str(settings.favourable),
        truth=str(settings.truth) if settings.truth else None,
        reference=settings.reference_name or None,
        rules=settings.rules.name,
        semantics=settings.rules.semantics,
        rows=len(table),
        unknown_decision=int((~table[settings.favourable.column].known).sum()),
        groups=tuple(each.result for each in audits),
        selection=tuple(_rates(table, settings, family, min_size) for family in plan.families),
        against=compare(audits, rivals, str(other.favourable)) if other else None,
        notes=tuple(notes),
    )
    people = list(map(side_by_side, audits, rivals)) if other else [each.people for each in audits]
    return Audit(results, pd.concat([each for each in people if len(each)] or people[:1], ignore_index=True))


def _rates(table: Table, settings: Settings, family: Sequence[Settings], min_size: int) -> RateTable:
    """A group that was named with its values is set beside the people that it is compared with."""
    members = {name_of_group(each): all_hold(each.group, table) for each in family}
    columns = family[0].protected
    if all(condition.values for condition in settings.group):
        others = all_hold(settings.reference, table) & ~members[name_of_group(family[0])]
        others &= table.known(*columns, settings.favourable.column)
        if others.any():
            members[settings.reference_name or "everyone else"] = others
    return rate_table(table, settings, columns, members, min_size)


def _merged_notes(audits: Sequence[GroupAudit]) -> list[str]:
    """Each note once. One about the group says which, unless it holds for them all."""
    groups_of: dict[str, list[str]] = defaultdict(list)
    for each in audits:
        for note in each.notes:
            groups_of[note].append(each.result.group)
    return [
        f"For {'; '.join(groups)}: {note}" if "the group" in note and len(groups) < len(audits) else note
        for note, groups in groups_of.items()
    ]
