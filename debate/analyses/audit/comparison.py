"""Two columns of decisions about the same people."""

from collections.abc import Sequence

import pandas as pd

from debate.analyses.audit.group import GroupAudit
from debate.analyses.audit.results import Change, Comparison, overall_finding
from debate.evidence.settings import Settings
from debate.support.errors import InputError, quoted
from debate.table.conditions import parse_condition
from debate.table.table import Table


def paired_settings(table: Table, settings: Settings, against: str) -> tuple[Settings, Settings]:
    """The question for each column. Neither is a feature for the other: it would explain the gap away."""
    own = settings.favourable
    other = None if against in table else parse_condition(against)
    if other is None or not other.values:
        other = own.model_copy(update={"column": table.name_of(other.column if other else against)})
    second = settings.changed(favourable=other, ignore=(*settings.ignore, own.column)).resolved(table)
    column = second.favourable.column
    if second.favourable == own:
        raise InputError(f"{quoted(column)} is the decision being audited; --against needs another column.")
    if unshared := int((table[column].known != table[own.column].known).sum()):
        raise InputError(
            f"--against compares decisions on the same people, but only one of {quoted(own.column)} and "
            f"{quoted(column)} is known in {unshared:,} of the rows. Fill those in, or remove them."
        )
    return settings.changed(ignore=(*settings.ignore, column)).resolved(table), second


def compare(first: Sequence[GroupAudit], second: Sequence[GroupAudit], favourable: str) -> Comparison:
    changes = []
    for one, other in zip(first, second, strict=True):
        ours, theirs = (each.people.index[each.people["verdict"] == "biased"] for each in (one, other))
        both, result = len(ours.intersection(theirs)), other.result
        changes.append(
            Change(
                group=result.group,
                finding=result.finding,
                refused=result.refused,
                biased=result.biased,
                gap=result.gap,
                biased_in_both=both,
                only_in_audited=one.result.biased - both,
                only_in_against=result.biased - both,
            )
        )
    return Comparison(favourable, overall_finding([change.finding for change in changes]), tuple(changes))


def side_by_side(first: GroupAudit, second: GroupAudit) -> pd.DataFrame:
    """The people whom the first column refused, with their verdict under the second."""
    other = second.people.reindex(first.people.index)
    people = first.people.assign(
        against_verdict=other["verdict"].fillna("favoured"), against_strength=other["strength"].fillna(0.0)
    )
    people["but_for"] = people.pop("but_for")  # A newer column goes last, so that none of the others moves.
    return people
