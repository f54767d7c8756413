"""What a debate gives back."""

import logging
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from debate.evidence.facts import Verdict
from debate.game.moves import Step
from debate.report.result import Result
from debate.report.transcript import findings, redaction
from debate.report.transcript.checking import check
from debate.report.transcript.formats import RENDERERS, final_graph
from debate.report.transcript.heading import doubt_lines
from debate.report.transcript.record import Record
from debate.report.transcript.storage import load_record
from debate.report.transcript.text import DEFAULT_WIDTH, as_text
from debate.support.errors import quoted
from debate.support.phrasing import score

if TYPE_CHECKING:
    import networkx as nx

_log = logging.getLogger("debate")


class Transcript(Result):
    """A finished debate. Get one from `Study.debate` or `Transcript.load`."""

    formats = tuple(RENDERERS)

    def __init__(self, record: Record) -> None:
        self.record = record

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Transcript":
        """Read a JSON transcript and check it as `debate replay` does. Raises InputError if it fails."""
        record = load_record(Path(path).expanduser())
        for note in check(record):
            _log.warning(note)
        return cls(record)

    @property
    def subject(self) -> str | None:
        return self.record.subject

    @property
    def verdict(self) -> Verdict:
        return self.record.verdict

    @property
    def reason(self) -> str:
        return self.record.reason

    @property
    def strength(self) -> float:
        return self.record.strength

    @property
    def moves(self) -> tuple[Step, ...]:
        """What was said, in order. Each has the attributes that the JSON's `moves` have as keys."""
        return self.record.moves

    @property
    def summary(self) -> str:
        """The verdict, the counts and the reason, in three sentences, and any doubt that could change it."""
        return " ".join([*findings.summary(self.record), *doubt_lines(self.record)])

    @property
    def contributions(self) -> dict[str, float]:
        """For each argument of the docket, the verdict's strength less its strength without that one."""
        return {each.id: each.effect for each in findings.contributions(self.record)}

    def redacted(self) -> "Transcript":
        """A copy without ids, the subject's own values or individual rows."""
        return Transcript(redaction.redacted(self.record))

    def to_text(self, *, width: int = DEFAULT_WIDTH, colour: bool = False) -> str:
        return as_text(self.record, width=width, colour=colour)

    def to_markdown(self) -> str:
        return self._as("markdown")

    def to_html(self) -> str:
        return self._as("html")

    def to_svg(self) -> str:
        return self._as("svg")

    def to_json(self) -> str:
        return self._as("json")

    def to_bag(self) -> str:
        return self._as("bag")

    def to_networkx(self) -> "nx.DiGraph[str]":
        """Nodes have `kind`, `base` and `strength`; edges have `relation`, "attack" or "support"."""
        graph = final_graph(self.record).to_networkx()
        for argument in self.record.arguments:
            if not argument.withdrawn:
                graph.add_node(argument.id, kind=argument.kind, strength=argument.strength)
        return graph

    def _as(self, format: str) -> str:
        return RENDERERS[format](self.record)

    def __repr__(self) -> str:
        about = "(redacted)" if self.subject is None else f"of {quoted(self.subject)}"
        return f"<Transcript {about}: {self.verdict} ({self.reason}), strength {score(self.strength)}>"
