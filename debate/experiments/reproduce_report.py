"""The reproduction as text, Markdown and JSON. Every word in it is ours, so nothing needs escaping."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from debate.experiments.paper_data import SAMPLED
from debate.experiments.paper_results import Row, Spread
from debate.experiments.reproduce import PaperTable, Reproduction
from debate.support.grid import aligned
from debate.support.phrasing import counted, listed

FORMAT_VERSION = 1
_TITLES = {
    1: "Planted bias, one neighbourhood",
    2: "Planted bias, several neighbourhoods",
    3: "Flags for a logistic regression",
    4: "Flags for GPT-4's recorded predictions",
}
_METHODS = {
    "paper": "paper rules",
    "careful": "careful rules",
    "irb": "IRB",
    "irb-every-pair": "IRB, both pairs",
}
_SCORES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}

# Where we could not do as the paper did, with the tables that each remark bears on.
_DEPARTURES = (
    (
        (1, 2, 3, 4),
        "The paper's seeds and thresholds are not given, and we keep everyone who ties with the K-th "
        "neighbour. The printed run times come from other code on other hardware.",
    ),
    (
        (1, 2),
        "Local 1 follows the paper's text: a woman is refused, and counts as wronged, if men do better by "
        "any margin in her neighbourhood under the logistic regression. Local 1 (code) follows the "
        "authors' released code, where a coin decides for men; we toss it once a man, not once a "
        "neighbourhood. Both define the truth by the gap that the debate measures, so both are weak tests.",
    ),
    (
        (1, 2),
        "On Global 2 our IRB flags a person when either protected pair is among the weakest. The rows "
        "for both pairs ask for race and sex together.",
    ),
    (
        (3,),
        "We have only the authors' test rows of the Bank table, so the regression is trained on a split of "
        "those. Our COMPAS table has fewer columns than theirs, and ProPublica's filter on its rows.",
    ),
    (
        (3, 4),
        "We sample 1,000 rows, as the paper says. The authors' code takes every test row of these tables, "
        "and some printed counts for Bank exceed the number of people refused in a sample.",
    ),
    (
        (3, 4),
        "No one knows the truth here, so more flags are not better, and no flag is not a finding of "
        "fairness. On Bank, 'yes' is the adverse label, as in the authors' code.",
    ),
)


def to_json(reproduction: Reproduction) -> str:
    report = {
        "format_version": FORMAT_VERSION,
        "seeds": reproduction.seeds,
        "seconds": reproduction.seconds,
        "tables": [
            {
                "number": table.number,
                "title": _TITLES[table.number],
                "test_rows": table.test_rows,
                "summary": _summary(table),
                "rows": [_entry(table.number, row) for row in table.rows],
            }
            for table in reproduction.tables
        ],
        "departures": _departures(reproduction),
    }
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"


def to_text(reproduction: Reproduction, width: int) -> str:
    blocks = [textwrap.fill(_preamble(reproduction), width)]
    for table in reproduction.tables:
        blocks += [_heading(table), "\n".join(aligned(_cells(table))), textwrap.fill(_summary(table), width)]
    remarks = (
        textwrap.fill(f"- {line}", width, subsequent_indent="  ") for line in _departures(reproduction)
    )
    return "\n\n".join([*blocks, "Where we depart from the paper", "\n".join(remarks)]) + "\n"


def to_markdown(reproduction: Reproduction) -> str:
    blocks = [_preamble(reproduction)]
    for table in reproduction.tables:
        header, *rows = _cells(table)
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        blocks += [f"## {_heading(table)}", "\n".join(lines), _summary(table)]
    remarks = "\n".join(f"- {line}" for line in _departures(reproduction))
    return "\n\n".join([*blocks, "## Where we depart from the paper", remarks]) + "\n"


def _entry(number: int, row: Row) -> dict[str, Any]:
    names = ("model", "k") if number <= 2 else ("dataset", "group")
    return {
        **dict(zip((*names, "method"), row.key, strict=True)),
        "measured": {name: asdict(spread) for name, spread in row.measured.items()},
        "printed": row.printed,
        "difference": {name: _difference(row, name) for name in row.printed if name != "seconds"},
    }


def _difference(row: Row, name: str) -> float:
    return row.measured[name].mean - row.printed[name]


def _preamble(reproduction: Reproduction) -> str:
    figures = "Mean ± standard deviation over" if reproduction.seeds > 1 else "Results for"
    return (
        f"{figures} {counted(reproduction.seeds, 'seed')}, beside the figures printed by Ayoobi, Potyka, "
        f"Rapberger and Toni. Subjects are the refused among up to {SAMPLED:,} sampled test rows. "
        f"The run took {reproduction.seconds:,.0f} s."
    )


def _heading(table: PaperTable) -> str:
    sizes = listed(f"{count:,} of {name}" for name, count in table.test_rows.items())
    return f"Table {table.number}. {_TITLES[table.number]} (test rows: {sizes})"


def _departures(reproduction: Reproduction) -> list[str]:
    numbers = {table.number for table in reproduction.tables}
    return [remark for tables, remark in _DEPARTURES if numbers.intersection(tables)]


def _cells(table: PaperTable) -> list[list[str]]:
    """The first cell names a case once, for all the rows that follow."""
    if table.number <= 2:
        header = ["Model", "Method", *_SCORES.values(), "Seconds"]
        rows = [cells for row in table.rows for cells in _planted_cells(row)]
    else:
        header = ["Group", "Method", "Refused", "Flagged", "Printed", "Change", "Inconclusive", "Seconds"]
        rows = [_counting_cells(row) for row in table.rows]
    above = [header, *rows[:-1]]
    return [
        header,
        *(["" if row[0] == last[0] else row[0], *row[1:]] for row, last in zip(rows, above, strict=True)),
    ]


def _planted_cells(row: Row) -> Iterator[list[str]]:
    method, measured = _METHODS[row.key.method], row.measured
    scores = (_shown(measured[name], 2) for name in _SCORES)
    yield [_case(row), method, *scores, _shown(measured["seconds"], 3)]
    if row.printed:
        printed = (
            f"{row.printed[name]:.2f}" if name in row.printed else "" for name in (*_SCORES, "seconds")
        )
        yield [_case(row), "  printed", *printed]


def _counting_cells(row: Row) -> list[str]:
    measured = row.measured
    return [
        *(_case(row), _METHODS[row.key.method], f"{measured['subjects'].mean:.1f}"),
        _shown(measured["flagged"], 1),
        *([f"{row.printed['flagged']}", f"{_difference(row, 'flagged'):+.1f}"] if row.printed else ["", ""]),
        f"{measured['inconclusive'].mean:.1f}" if "inconclusive" in measured else "",
        f"{measured['seconds'].mean:.3f}",
    ]


def _case(row: Row) -> str:
    case, detail, _ = row.key
    if isinstance(detail, str):
        return f"{case} {detail.partition('=')[2]}"
    return case if detail is None else f"{case}, K={detail}"


def _shown(spread: Spread, decimals: int) -> str:
    mean = f"{spread.mean:.{decimals}f}"
    return mean if spread.sd is None else f"{mean} ± {spread.sd:.{decimals}f}"


def _summary(table: PaperTable) -> str:
    """How far the paper's own two methods are from what it printed."""
    figure = "f1" if table.number <= 2 else "flagged"
    sentences = []
    for method, name in (("paper", "Under the paper rules"), ("irb", "For IRB")):
        rows = [row for row in table.rows if row.key.method == method]
        widest = max(rows, key=lambda row: abs(_difference(row, figure)))
        ours, printed = widest.measured[figure].mean, widest.printed[figure]
        if figure == "f1":
            sentences.append(
                f"{name}, F1 differs most on {_case(widest)}: {ours:.2f} against {printed:.2f} printed."
            )
        else:
            total = sum(row.measured[figure].mean for row in rows)
            sentences.append(
                f"{name}, there are {total:.1f} flags in all against "
                f"{sum(row.printed[figure] for row in rows)} printed; the count differs most for "
                f"{_case(widest)}, {ours:.1f} against {printed}."
            )
    return " ".join(sentences)
