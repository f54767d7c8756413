"""Blocks as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from debate.qbaf.drawing import Drawing
from debate.report.blocks import Block, Cell, Dialogue, Heading, Items, Panel, Paragraph, Table, Turn
from debate.report.plots import Ranges
from debate.support.pages import render_page
from debate.support.phrasing import printable

# Inline markup, the start of a bare link, and the start of a list or heading's underline.
_MARKUP = re.compile(r"[\\`*\[\]{}|~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(text: str) -> str:
    marked = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return _NUMBERED.sub(r"\1\\\2", marked).translate(_ENTITIES)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, _chunks(blocks))) + "\n"


def _chunks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(text, level):
                yield f"{'#' * level} {escaped(text)}"
            case Paragraph(text, "command"):
                fence = "```" + "`" * text.count("`")
                yield f"{fence}\n{text}\n{fence}"
            case Paragraph(text, style):
                lines = "  \n".join(map(escaped, text.split("\n")))
                yield {"lead": "**{}**", "warning": "> {}"}.get(style, "{}").format(lines)
            case Items(texts):
                yield "\n".join(f"- {escaped(text)}" for text in texts)
            case Panel(inner):
                yield from _chunks(inner)
            case Table(head, rows, caption):
                yield _table(head or [""] * len(block.columns), [row.cells for row in rows])
                yield escaped(caption)
            case Ranges(title, spans, caption, repeats=False):
                yield _table(("", title), [(Cell(span.label), Cell(span.figure)) for span in spans])
                yield escaped(caption)
            case Dialogue(turns, drawings=drawings):
                for turn in turns:
                    yield from _turn(turn)
                yield from map(_mermaid, drawings[-1:])


def _turn(turn: Turn) -> Iterator[str]:
    remarks = escaped(", ".join(filter(None, (*turn.marks, turn.score))))
    yield turn.typed and f"> {escaped(turn.typed)}"
    yield f"**{escaped(turn.speaker)}:** {escaped(turn.text)}" + (remarks and f" *({remarks})*")
    yield from _chunks([turn.table] if turn.table else [])


def _mermaid(drawing: Drawing) -> str:
    return render_page("transcript/graph.md.j2", drawing=drawing).strip()


def _table(head: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    lines = [map(escaped, head), ["---"] * len(head), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell) -> str:
    return f"[{escaped(cell.text)}]({quote(cell.link)})" if cell.link else escaped(cell.text)
