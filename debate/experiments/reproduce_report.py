"""The reproduction as a report. Its sentences are in templates/reports/reproduction."""

from dataclasses import asdict, dataclass
from typing import Any

from debate.experiments.paper_data import SAMPLED
from debate.experiments.paper_results import Row
from debate.experiments.reproduce import PaperTable, Reproduction
from debate.report.blocks import Block
from debate.report.composing import compose, paragraphs, phrases
from debate.report.result import Result, as_json

FORMAT_VERSION = 1


@dataclass(repr=False)
class ReproductionReport(Result):
    reproduction: Reproduction

    def to_json(self) -> str:
        tables = self.reproduction.tables
        return as_json(
            {
                "format_version": FORMAT_VERSION,
                "seeds": self.reproduction.seeds,
                "seconds": self.reproduction.seconds,
                "tables": list(map(_table, tables)),
                "departures": paragraphs("reproduction/departures", tables=tables),
            }
        )

    def _blocks(self) -> list[Block]:
        return compose("reproduction/report", **vars(self.reproduction), sampled=SAMPLED)


def _table(table: PaperTable) -> dict[str, Any]:
    said = phrases("reproduction/phrases")
    return {
        "number": table.number,
        "title": said.titles[table.number],
        "test_rows": table.test_rows,
        "summary": said.summary(table),
        "rows": [_entry(table.number, row) for row in table.rows],
    }


def _entry(number: int, row: Row) -> dict[str, Any]:
    names = ("model", "k") if number <= 2 else ("dataset", "group")
    return {
        **dict(zip((*names, "method"), row.key, strict=True)),
        "measured": {name: asdict(spread) for name, spread in row.measured.items()},
        "printed": row.printed,
        "difference": row.difference,
    }
