"""What an audit gives back."""

import json
from dataclasses import asdict
from os import PathLike

import pandas as pd

from debate.analyses.audit.results import Results
from debate.evidence.facts import Verdict
from debate.support.files import save_by_extension
from debate.support.phrasing import printable
from debate.support.spreadsheet import as_csv

_COUNTS = ("count", "refused", "biased", "marginal", "not_shown", "inconclusive", "by_chance")
_ERROR_RATES = ["false_positive_rate", "false_negative_rate"]


class Audit:
    """A verdict for every refused member of each group, and a finding for each group."""

    def __init__(self, results: Results, people: pd.DataFrame) -> None:
        self._results = results
        self._people = people

    @property
    def finding(self) -> Verdict:
        """`biased` if any group's finding is, `inconclusive` if every group's is, else `not-shown`."""
        return self._results.finding

    @property
    def people(self) -> pd.DataFrame:
        """A row for each refused member of each group, strongest case first within a group."""
        return self._people.copy()

    @property
    def groups(self) -> pd.DataFrame:
        """A row for each group: its finding, its counts, its unexplained gap and its selection rate."""
        results = self._results
        rates = {rate.group: asdict(rate) for table in results.selection for rate in table.rates}
        frame = pd.DataFrame(
            {name: getattr(each, name) for name in ("group", "finding", "reason", *_COUNTS)}
            | {"gap": each.gap.size, "gap_low": each.gap.low, "gap_high": each.gap.high}
            | rates[each.group]
            for each in results.groups
        )
        if results.against:
            for name in ("finding", "refused", "biased"):
                frame[f"against_{name}"] = [getattr(each, name) for each in results.against.groups]
        frame = frame.astype(dict.fromkeys(("impact_ratio", *_ERROR_RATES), float))
        return frame if results.truth else frame.drop(columns=_ERROR_RATES)

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings about features, and notes on how the table was used."""
        return self._results.notes

    def to_text(self, *, width: int = 100, colour: bool = False, notes: bool = True) -> str:
        from debate.analyses.audit.text import as_text

        return as_text(self._results, width=width, colour=colour, notes=notes)

    def to_json(self) -> str:
        return json.dumps(asdict(self._results), indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    def to_csv(self) -> str:
        """`people`, with an apostrophe before any text that a spreadsheet would take for a formula."""
        columns = self._people.to_dict("list")
        for name in ("subject", "group"):
            columns[name] = map(printable, columns[name])
        return as_csv(list(self._people.columns), zip(*columns.values(), strict=True))

    def to_html(self) -> str:
        """One self-contained page."""
        from debate.analyses.audit.html import as_html

        return as_html(self._results, self._people)

    def save(self, path: str | PathLike[str]) -> None:
        """The extension picks the format."""
        forms = {".txt": self.to_text, ".json": self.to_json, ".csv": self.to_csv, ".html": self.to_html}
        save_by_extension(path, forms)

    def _repr_html_(self) -> str:
        from debate.analyses.audit.html import in_frame

        return in_frame(self.to_html())

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Audit: {self.finding}>"
