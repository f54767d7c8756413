"""A debate as Markdown, with its QBAF in Mermaid."""

from collections.abc import Iterable, Sequence

from debate.game.moves import Step
from debate.report.markdown import escaped
from debate.report.transcript import findings
from debate.report.transcript.heading import (
    REDACTED,
    case_lines,
    doubt_lines,
    other_notes,
    robustness_line,
    speaker_label,
)
from debate.report.transcript.labels import fraction, full_name
from debate.report.transcript.picture import drawn_arguments, picture
from debate.report.transcript.record import Record
from debate.report.transcript.small_print import data_rows, limit_lines, settings_rows, term_rows
from debate.report.voice.words import headline
from debate.support.phrasing import listed, points, score


def as_markdown(record: Record) -> str:
    blocks = [
        f"# {escaped(record.title or 'A debate about bias')}",
        escaped(record.description),
        f"## {headline(record.ruling)}",
        escaped(" ".join(findings.summary(record))),
        *(f"**{escaped(line)}**" for line in doubt_lines(record)),
        escaped(REDACTED) if record.redacted else "",
        *map(escaped, case_lines(record.evidence, record.words, picked=record.picked)),
        *map(escaped, other_notes(record)),
        _counts(record) if record.neighbourhoods else "",
        "## The debate",
        *(block for step in record.moves for block in _move(step, record)),
    ]
    if record.neighbourhoods:
        blocks += ["## The arguments", _mermaid(record), "## What decided it", *_what_decided(record)]
        blocks += ["## Terms", _table([("Term", "Meaning"), *term_rows(record).items()])]
    blocks += [
        "## Settings and data",
        _table([("Setting", "Value"), *settings_rows(record).items(), *data_rows(record).items()]),
        "## Limits",
        "\n".join(f"- {escaped(line)}" for line in limit_lines(record)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(rows: Iterable[Sequence[str]]) -> str:
    cells = [[escaped(cell) for cell in row] for row in rows]
    cells.insert(1, ["---"] * len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _counts(record: Record) -> str:
    rows = [("Among", "Favourable in the group", "Favourable among the others", "The gap")]
    for found in record.evidence.docket:
        gap = findings.gap_phrase(record, found)
        if findings.splits_gaps(record) and (parts := findings.split_gap(record, found)):
            gap += ": " + listed(f"{points(part.share)} {part.label}" for part in parts)
        group, others = (fraction(side) if side.count else "no one" for side in (found.group, found.others))
        rows.append((full_name(found, record.words), group, others, gap))
    return _table(rows)


def _move(step: Step, record: Record) -> list[str]:
    remarks = ["polished"] if step.polished else []
    if step.shows_score and record.profile.has_case:
        remarks.append(f"score {escaped(score(step.strength))}")
    said = f"**{escaped(speaker_label(step, record.agents))}:** {escaped(step.text)}"
    return [
        f"> Typed: {escaped(step.typed)}" if step.typed else "",
        said + (f" *({', '.join(remarks)})*" if remarks else ""),
        _table(step.table) if step.table else "",
    ]


def _mermaid(record: Record) -> str:
    """Its labels hold none of the user's text."""
    arguments = drawn_arguments(record)
    drawing = picture(record, arguments)
    names = {node.id: f"a{place}" for place, node in enumerate(drawing.nodes)}
    declared = {
        node.id: f'{names[node.id]}["{node.label} {score(node.strength).replace("<", "#lt;")}"]'
        for node in drawing.nodes
    }
    lines = ["flowchart LR", *(f"  {declared[each.id]}" for each in arguments if each.neighbourhood is None)]
    for place, box in enumerate(drawing.boxes):
        lines.append(f'  subgraph n{place}["{box.label}"]')
        lines += [f"    {declared[each.id]}" for each in arguments if each.neighbourhood == box.id]
        lines.append("  end")
    for place, link in enumerate(drawing.links):
        arrow, colour = ("-.->", "#1a7f4b") if link.relation == "support" else ("-->", "#c93a2e")
        lines.append(f"  {names[link.source.id]} {arrow} {names[link.target.id]}")
        stroke = "#b4b8bf" if link.source.idle else colour
        lines.append(f"  linkStyle {place} stroke:{stroke},stroke-width:{link.width:.1f}px")
    key = "Dashed green arrows support, solid red ones attack, and grey ones have no strength."
    return "\n".join(["```mermaid", *lines, "```", "", key])


def _what_decided(record: Record) -> list[str]:
    rows = [
        (each.label, each.among, score(each.without), "yes" if each.decisive else "no")
        for each in findings.contributions(record)
        if each.effect
    ]
    return [
        f"The verdict’s strength is {escaped(score(record.strength))}. "
        + ("Each of these arguments moves it." if rows else "No one argument moves it on its own."),
        _table([("Argument", "Among", "Strength without it", "Changes the verdict"), *rows]) if rows else "",
        escaped(robustness_line(record) or ""),
    ]
