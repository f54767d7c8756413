"""Which columns can serve as features, as the decision and as ids."""

import numpy as np

from debate.errors import InputError, quoted, unknown
from debate.table.columns import Column, Ints, Mask, folded
from debate.table.conditions import Condition
from debate.table.table import Table


def why_not_a_feature(column: Column) -> str | None:
    """A few words on why the column says nothing about who resembles whom ("an identifier"), or None."""
    if not column.labels:
        return "empty"
    if len(column.labels) == 1 and column.known.all():
        return "constant"
    if not column.ordered and len(column.labels) == len(column.codes) > 20:
        return "an identifier"
    return None


def favourable_rows(table: Table, favourable: Condition) -> tuple[Condition, Mask]:
    """The condition in the table's spelling, and who got that decision."""
    return favourable.resolved(table), favourable.holds(table)


class Ids:
    """What people are called: their value in the id column or, without one, their row number from 1."""

    def __init__(self, table: Table, column: str | None) -> None:
        self._rows = len(table)
        self._column = None if column is None else table[column]

    def of(self, rows: Ints) -> list[str]:
        if self._column is None:
            return [str(row + 1) for row in rows.tolist()]
        return [self._column.label(row) or f"row {row + 1}" for row in rows.tolist()]

    def row(self, given: str) -> int:
        """The position, from 0, of the one person with this id."""
        if self._column is None:
            if not (given.isdecimal() and 1 <= int(given) <= self._rows):
                raise InputError(
                    f"Unknown subject {quoted(given)}. Give a row number from 1 to {self._rows:,}, "
                    "or name the id column with --id."
                )
            return int(given) - 1
        code = self._column.find(folded(given))
        if code is None:
            raise unknown("subject", given, self._column.labels)
        return int(np.flatnonzero(self._column.codes == code)[0])


def remarks(table: Table, columns: list[str]) -> list[str]:
    """Notes on how these columns were read that the user should see."""
    return []
