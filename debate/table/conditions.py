"""Conditions on a column, such as `race=Asian,Other` or `score<=4`."""

import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from pydantic import Field

from debate.errors import InputError, quoted
from debate.phrasing import listed
from debate.schema import Strict
from debate.table.columns import Mask
from debate.table.table import Table

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_OPERATOR = re.compile(r"<=|>=|!=|=|<|>")


class Condition(Strict):
    """With no values it names a column alone, as `--group race` does."""

    column: str
    operator: Literal["=", "!=", "<=", ">=", "<", ">"] = "="
    values: tuple[str, ...] = ()
    # What followed the operator when typed: a value with a comma in it is tried whole first.
    typed: str | None = Field(default=None, exclude=True)

    def __str__(self) -> str:
        """In words: `race = Asian or Other`."""
        return f"{self.column} {self.operator} {listed(self.values, 'or')}" if self.values else self.column

    def flag(self) -> str:
        """As typed on the command line: `race=Asian,Other`."""
        return f"{self.column}{self.operator}{','.join(self.values)}" if self.values else self.column

    def resolved(self, table: Table) -> "Condition":
        """The same condition in the table's own spelling. Refuses a column or value that is not there."""
        column = table[self.column]
        values = self.values
        if self.operator in _COMPARISONS:
            if not column.ordered:
                raise InputError(f"{quoted(self)} needs numbers, but {quoted(column.name)} holds text.")
        else:
            if self.typed is not None and column.find(self.typed) is not None:
                values = (self.typed,)
            values = tuple(column.labels[code] for code in sorted({column.code_of(v) for v in values}))
        return Condition(column=column.name, operator=self.operator, values=values)

    def holds(self, table: Table) -> Mask:
        """Which rows meet the condition. A row whose value is unknown never does."""
        column = table[self.column]
        values = self.resolved(table).values
        if self.operator in _COMPARISONS:
            return np.asarray(_COMPARISONS[self.operator](column.values(), float(values[0])))
        among = np.isin(column.codes, [column.code_of(value) for value in values])
        return among if self.operator == "=" else column.known & ~among


def parse_condition(text: str) -> Condition:
    """The first operator splits, so `income=>50K` means the value `>50K`."""
    found = _OPERATOR.search(text)
    if found is None:
        return Condition(column=text.strip())
    typed = text[found.end() :].strip()
    values = tuple(value.strip() for value in typed.split(","))
    return Condition.model_validate(
        {"column": text[: found.start()].strip(), "operator": found[0], "values": values, "typed": typed}
    )


def conditions_from(given: Any) -> tuple[Condition, ...]:
    """Conditions from a string, a mapping of columns to values, or a list of either."""
    if given is None:
        return ()
    if isinstance(given, Condition):
        return (given,)
    if isinstance(given, str):
        return (parse_condition(given),)
    if isinstance(given, Mapping):
        return tuple(Condition(column=str(name), values=_values(value)) for name, value in given.items())
    if isinstance(given, list | tuple):
        return tuple(condition for item in given for condition in conditions_from(item))
    raise InputError(f"{quoted(given)} is not a condition. Write 'COLUMN=VALUE' or {{'COLUMN': VALUE}}.")


def _values(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(str(value) for value in (given if several else [given]))
