"""Blocks as lines for a terminal or a text file."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from debate.report.blocks import Block, Cell, Dialogue, Heading, Items, Panel, Paragraph, Row, Table, Turn
from debate.report.plots import Axis, Ranges, Span

_STYLES = {
    "biased": "bold red",
    "not-shown": "bold",
    "inconclusive": "bold yellow",
    "lead": "bold",
    "aside": "dim",
    "warning": "yellow",
}
_SEAT_COLOURS = ("cyan", "magenta", "green", "blue", "red")
_PLOT_WIDTH = 21
_SCORE_WIDTH = len("  score <0.01")
_NARROWEST_SPEECH = 34


def as_text(blocks: Iterable[Block], width: int, colour: bool = False) -> str:
    lines = _Layout(width, colour).blocks(blocks)
    return "\n".join(line.rstrip() for line in lines).strip("\n") + "\n"


class _Layout:
    def __init__(self, width: int, colour: bool) -> None:
        self._width, self._colour = width, colour
        self._console = Console(file=io.StringIO(), width=width)

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        """A blank line parts them, except after a minor heading and before a command."""
        attached = True
        for block in blocks:
            if lines := list(self._block(block)):
                if not attached and not (isinstance(block, Paragraph) and block.style == "command"):
                    yield ""
                yield from lines
                attached = isinstance(block, Heading) and block.level > 2

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text, level, tone):
                yield from self._prose(text, _STYLES.get(tone, "bold"))
                if level <= 2:
                    yield self._styled("=-"[level - 1] * min(cell_len(text), self._width), "dim")
            case Paragraph(text, "command"):
                yield f"  {text}"  # Never wrapped, so that it can be pasted.
            case Paragraph(text, style):
                yield from self._prose(text, _STYLES.get(style, ""))
            case Items(texts):
                for text in texts:
                    for place, line in enumerate(self._wrapped(text, self._width - 2)):
                        yield ("  " if place else "- ") + line
            case Panel(blocks):
                yield from self.blocks(blocks)
            case Table():
                yield from self._sliced(block)
                yield from self._prose(block.caption, "dim")
            case Ranges(repeats=False):
                yield from self._prose(block.title, "bold")
                yield from self._table(self._plotted(block))
                yield from self._prose(block.caption, "dim")
            case Dialogue(turns, cast):
                for place, turn in enumerate(turns):
                    yield from [""] * bool(place and turn.opens)
                    yield from self._prose(turn.typed and f"> {turn.typed}", "dim")
                    yield from self._turn(turn, max(map(cell_len, cast)) + 2)

    def _turn(self, turn: Turn, indent: int) -> Iterator[str]:
        """The speaker, the words and the score, side by side or, with no room for that, stacked."""
        colour = "yellow" if turn.seat is None else _SEAT_COLOURS[turn.seat % len(_SEAT_COLOURS)]
        style, score = "bold" * (turn.kind == "verdict"), self._styled(turn.score, "dim")
        speaker = self._padded(turn.speaker, f"bold {colour}", indent, False)
        room = self._width - indent - _SCORE_WIDTH
        if room < _NARROWEST_SPEECH:
            yield f"{speaker.rstrip()}  {score}"
            speaker, indent, room, score = "  ", 2, self._width - 2, ""
        lines = self._wrapped(turn.text + "".join(f" [{mark}]" for mark in turn.marks), room) or [""]
        for place, line in enumerate(lines, 1):
            start = speaker if place == 1 else " " * indent
            yield start + self._padded(line, style, room + 2, False) + score * (place == len(lines))
        if turn.table:
            indent *= turn.table.fits(self._width - indent)
            yield from (
                " " * indent + line
                for line in _Layout(self._width - indent, self._colour)._sliced(turn.table)
            )

    def _sliced(self, table: Table) -> Iterator[str]:
        for place, part in enumerate(table.slices(self._width)):
            yield from [""] * bool(place)
            yield from self._table(part)

    def _table(self, table: Table) -> Iterator[str]:
        widths = table.widths(self._width)
        heads = [self._wrapped(text, width) for text, width in zip(table.head, widths, strict=False)]
        depth = max(map(len, heads), default=0)
        rows = [[([""] * (depth - len(lines)) + lines, "underline") for lines in heads]]
        rows += [
            [
                (self._wrapped(cell.text, width), _STYLES.get(cell.tone, "bold" * row.strong))
                for cell, width in zip(row.cells, widths, strict=True)
            ]
            for row in table.rows
        ]
        for row in rows:
            for texts in zip_longest(*(lines for lines, _ in row), fillvalue=""):
                cells = zip(texts, (style for _, style in row), widths, table.figures, strict=True)
                yield "  ".join(self._padded(*cell) for cell in cells)

    def _plotted(self, plot: Ranges) -> Table:
        """With the drawing where there is room for it."""
        rows = [(Cell(span.label), Cell(span.figure, span.tone)) for span in plot.spans]
        drawings = [Cell(_drawn(span, plot.axis, plot.mark)) for span in plot.spans]
        drawn = Table((), tuple(Row((*row, each)) for row, each in zip(rows, drawings, strict=True)))
        return drawn if drawn.fits(self._width - _PLOT_WIDTH) else Table((), tuple(map(Row, rows)))

    def _prose(self, text: str, style: str) -> list[str]:
        lines = (line for part in text.split("\n") for line in self._wrapped(part, self._width))
        return [self._styled(line, style) for line in lines]

    def _wrapped(self, text: str, width: int) -> list[str]:
        if cell_len(text) <= width:
            return [text] if text else []
        return [line.plain.rstrip() for line in Text(text).wrap(self._console, max(width, 2))]

    def _padded(self, text: str, style: str, width: int, right: bool) -> str:
        padding = " " * (width - cell_len(text))
        return padding + self._styled(text, style) if right else self._styled(text, style) + padding

    def _styled(self, text: str, style: str) -> str:
        return Style.parse(style).render(text) if self._colour and style and text else text


def _drawn(span: Span, axis: Axis, mark: float | None) -> str:
    """
    >>> _drawn(Span("", "", 0.5, 0.3, 0.7), Axis((0, 1)), 0)
    '|.....----o----......'
    """
    strokes: Sequence[tuple[str, float | None, float | None]] = (
        ("|", mark, mark),
        ("-", span.low, span.high),
        ("o", span.value, span.value) if span.start is None else ("#", span.start, span.value),
    )
    marks = ["."] * _PLOT_WIDTH
    for stroke, one, other in strokes:
        if one is not None and other is not None:
            first, last = sorted(round(axis.place(end) * (_PLOT_WIDTH - 1)) for end in (one, other))
            marks[first : last + 1] = stroke * (last + 1 - first)
    return "".join(marks) if span.value is not None else ""
