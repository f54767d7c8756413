"""Tables 3 and 4: counting flags where no one knows the truth."""

from collections.abc import Iterator

from debate.experiments.paper_data import SAMPLED, shuffled_rows
from debate.experiments.paper_methods import METHODS, detect
from debate.experiments.paper_printed import GROUPS
from debate.experiments.paper_results import Key, Measured
from debate.table.columns import Ints
from debate.table.table import Table


def counting_trials(dataset: str, table: Table, seed: int) -> Iterator[Measured]:
    sample = shuffled_rows(table, seed)[:SAMPLED]
    for group in GROUPS[dataset]:
        column, value = group.split("=")
        for method in METHODS:
            yield Key(dataset, group, method), _counts(method, table, column, value, sample)


def _counts(method: str, table: Table, column: str, value: str, sample: Ints) -> dict[str, float]:
    # A test split can miss a group of a dozen people altogether.
    if table[column].find(value) is None:
        return {"flagged": 0, "subjects": 0, "seconds": 0} | ({} if method == "irb" else {"inconclusive": 0})
    found = detect(method, table, {column: value}, sample)
    counts = {"flagged": int(found.flagged.sum()), "subjects": len(found.rows), "seconds": found.seconds}
    return counts if found.inconclusive is None else counts | {"inconclusive": int(found.inconclusive.sum())}
