"""Which groups an audit judges."""

import json
import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from debate.evidence.groups import occurring_groups, own_group
from debate.evidence.neighbourhoods.profiles import profile_ranks
from debate.evidence.population import all_hold
from debate.evidence.settings import Settings, resolved_conditions
from debate.support import limits
from debate.support.errors import InputError
from debate.table.columns import Mask
from debate.table.conditions import Condition
from debate.table.table import Table


@dataclass(frozen=True)
class Plan:
    families: list[list[Settings]]  # The groups of a family are made from the same columns.
    audited: list[Settings]  # All of them but the reference group.
    too_small: int  # How many intersections were left out.


def plan_audit(table: Table, settings: Settings, min_size: int) -> Plan:
    """Each value of each column named alone, then their intersections. Named values narrow them all."""
    named = tuple(condition for condition in settings.group if condition.values)
    alone = [condition for condition in settings.group if not condition.values]
    decision = settings.favourable.column
    families = [occurring_groups(table, (*named, each), decision) for each in alone] or [[named]]
    too_small = 0
    limits.enforce(2 ** len(alone) - 1, limits.GROUPS, "combinations of --group columns")
    for size in range(2, len(alone) + 1):
        for chosen in combinations(alone, size):
            large, small = _intersections(table, (*named, *chosen), decision, min_size)
            families += [large] if large else []
            too_small += small
    if (count := sum(map(len, families))) > limits.GROUPS:
        raise _too_many(count)
    questions = [
        [settings.changed(group=resolved_conditions(group, table)) for group in family] for family in families
    ]
    every = [question for family in questions for question in family]
    reference = all_hold(settings.reference, table) & table[decision].known
    audited = [each for each in every if not settings.reference or _has_others(table, each, reference)]
    return Plan(questions, audited or every, too_small)


def name_of_group(question: Settings) -> str:
    """A value that reads like a further condition is quoted, so that no two groups share a name."""

    def unmistakable(value: str) -> str:
        return json.dumps(value, ensure_ascii=False) if re.search('^"| and .*[=<>]', value) else value

    return " and ".join(
        str(each.model_copy(update={"values": tuple(map(unmistakable, each.values))}))
        for each in question.group
    )


def _has_others(table: Table, question: Settings, reference: Mask) -> bool:
    placed = table.known(*question.protected)
    return bool((reference & placed & ~all_hold(question.group, table)).any())


def _intersections(
    table: Table, group: tuple[Condition, ...], decision: str, min_size: int
) -> tuple[list[tuple[Condition, ...]], int]:
    """Those that are large enough, and how many are not."""
    columns = [table[condition.column] for condition in group if not condition.values]
    usable = all_hold(tuple(condition for condition in group if condition.values), table)
    rows = np.flatnonzero(usable & table.known(*(column.name for column in columns), decision))
    cells = profile_ranks([column.codes[rows] for column in columns], len(rows))
    _, firsts, sizes = np.unique(cells, return_index=True, return_counts=True)
    large = rows[firsts[sizes >= min_size]].tolist()
    if len(large) > limits.GROUPS:
        raise _too_many(len(large))
    return [own_group(table, group, row) for row in large], len(sizes) - len(large)


def _too_many(count: int) -> InputError:
    return InputError(
        f"That would make at least {count:,} groups; the limit is {limits.GROUPS}. "
        "Raise --min-size, or audit fewer columns at once."
    )
