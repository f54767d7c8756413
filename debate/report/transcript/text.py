"""A debate as lines for a terminal or a text file."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from debate.game.moves import REFEREE, Seat, Step
from debate.report.transcript.findings import removal_line
from debate.report.transcript.heading import (
    REDACTED,
    case_lines,
    doubt_lines,
    is_technical,
    other_notes,
    robustness_line,
    speaker_label,
)
from debate.report.transcript.own_words import own_words
from debate.report.transcript.record import Record, Speaker
from debate.support.grid import aligned
from debate.support.phrasing import printable, score

DEFAULT_WIDTH = 100
_SCORE_WIDTH = len("  score <0.01")
_NARROWEST_TEXT = 34
_PANEL_COLOURS = ("cyan", "magenta", "green", "blue", "red")


@dataclass(frozen=True)
class TextLayout:
    speakers: Sequence[Speaker | Seat]
    width: int = DEFAULT_WIDTH
    colour: bool = False

    @cached_property
    def _console(self) -> Console:
        return Console(file=io.StringIO(), width=self.width)

    @cached_property
    def _label_width(self) -> int:
        labels = [each.name + (" (against)" if each.role == "both" else "") for each in self.speakers]
        return max(cell_len(printable(label)) for label in (REFEREE, *labels)) + 2

    def paragraph(self, text: str, style: str = "") -> list[str]:
        return [self._styled(line, style) for line in self._wrapped(text, self.width)]

    def move(self, step: Step, score_before: float | None) -> list[str]:
        """The speaker, the words and, where it changed, the score. Stacked when there is no room."""
        label = printable(speaker_label(step, self.speakers))
        shown_score = self._score(step, score_before)
        room = self.width - self._label_width - _SCORE_WIDTH
        stacked = room < _NARROWEST_TEXT
        indent = 2 if stacked else self._label_width
        room = max(self.width - indent, 1) if stacked else room
        lines = self._wrapped(step.text + (" [polished]" if step.polished else ""), room) or [""]
        padding = " " * (room - cell_len(lines[-1]) + 2)
        lines = [self._styled(line, "bold" if step.kind == "verdict" else "") for line in lines]
        head = self._styled(label, self._speaker_style(step))
        if stacked:
            lines = [f"{head}  {shown_score}".rstrip(), *(" " * indent + line for line in lines)]
        else:
            lines[-1] += padding + shown_score if shown_score else ""
            starts = [head + " " * (indent - cell_len(label)), *[" " * indent] * (len(lines) - 1)]
            lines = [start + line for start, line in zip(starts, lines, strict=True)]
        return lines + self._table(step.table, indent)

    def _table(self, rows: Sequence[Sequence[str]], indent: int) -> list[str]:
        columns = min(map(len, rows), default=0)  # A stored table may have been edited into a ragged one.
        lines = aligned([row[:columns] for row in rows])
        indent = min(indent, max(0, self.width - max(map(cell_len, lines), default=0) - 2))
        return [
            self._styled((" " * indent + line).rstrip(), "" if place else "bold")
            for place, line in enumerate(lines)
        ]

    def _score(self, step: Step, before: float | None) -> str:
        if not step.shows_score or score(before or 0.0) == score(step.strength):
            return ""
        return self._styled(f"score {score(step.strength)}", "dim")

    def _speaker_style(self, step: Step) -> str:
        names = [each.name for each in self.speakers]
        if step.agent not in names:
            return "bold yellow"
        place = step.side == "opponent" if len(names) == 1 else names.index(step.agent)
        return f"bold {_PANEL_COLOURS[place % len(_PANEL_COLOURS)]}"

    def _wrapped(self, text: str, width: int) -> list[str]:
        return [line.plain.rstrip() for line in Text(printable(text)).wrap(self._console, width)]

    def _styled(self, text: str, style: str) -> str:
        return Style.parse(style).render(text) if self.colour and style else text


def _turns(previous: Step, step: Step) -> bool:
    """Whether the talk turns to another neighbourhood, to the whole case, or to the referee."""
    opens = step.kind in ("present", "explore") and previous.kind != "claim"
    widens = step.kind == "question" and previous.neighbourhood is not None and step.neighbourhood is None
    return opens or widens or (step.agent == REFEREE) != (previous.agent == REFEREE)


def as_text(record: Record, *, width: int = DEFAULT_WIDTH, colour: bool = False) -> str:
    layout = TextLayout(record.agents, width, colour)
    lines = []
    if record.title or record.description:
        lines += layout.paragraph(record.title, "bold") if record.title else []
        lines += layout.paragraph(record.description) if record.description else []
        lines.append("")
    lines += layout.paragraph(REDACTED) if record.redacted else []
    for line in case_lines(record.evidence, record.words, picked=record.picked):
        lines += layout.paragraph(line)
    previous: Step | None = None
    for step in record.moves:
        if previous is None or _turns(previous, step):
            lines.append("")
        lines += layout.paragraph(f"> {step.typed}", "dim") if step.typed else []
        lines += (
            layout.move(step, previous.strength if previous else None)
            if record.profile.has_case or step.kind != "verdict"
            else layout.paragraph(step.text, "bold")
        )
        previous = step
    lines.append("")
    for line in doubt_lines(record):
        lines += [*layout.paragraph(line, "bold yellow"), ""]
    notes = other_notes(record)
    notes += [f"Own words: {words}."] if (words := own_words(record)) else []
    for line in filter(
        None,
        (
            removal_line(record) if is_technical(record) else None,
            robustness_line(record),
            *notes,
            record.caveat,
        ),
    ):
        lines += layout.paragraph(line, "dim")
    return "\n".join(lines) + "\n"
