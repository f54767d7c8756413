"""C against the information known, as in Figure 1 of Manganini and Primiero."""

from html import escape
from typing import NamedTuple

from debate.analyses.correction.distance import correction_distance
from debate.analyses.correction.findings import Findings
from debate.support.phrasing import percent, printable, score

_WIDTH, _HEIGHT = 640, 520
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 612, 56, 370
_ID_LENGTH = 24


class _Line(NamedTuple):
    label: str
    m: float | None  # None: nothing corrects the prediction.
    style: str


def as_svg(findings: Findings) -> str:
    basis = findings.basis
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'height="{_HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#222">',
        "<title>Correction distance against the information known</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        _text(
            _LEFT, 22, "Correction distance against the information known", 'font-size="16" font-weight="600"'
        ),
        _text(_LEFT, 41, f"C = 1 − (m − n) × {score(basis.accuracy)}. Dots mark what is known at the start."),
        *_axes(),
    ]
    lines = _lines(findings)
    for place, line in enumerate(lines):
        end = 1 if line.m is None else line.m
        origin, now = (correction_distance(m=line.m, n=n, accuracy=basis.accuracy) for n in (0, basis.n))
        height = _BOTTOM + 72 + 22 * place
        parts += [
            _stroke(_x(0), _y(origin), _x(end), _y(1), line.style),
            f'<circle cx="{_x(basis.n):.1f}" cy="{_y(now):.1f}" r="4" fill="#fff" {line.style} '
            'style="stroke-dasharray:none"/>',
            _stroke(_LEFT, height - 4, _LEFT + 34, height - 4, line.style),
            _text(_LEFT + 44, height, line.label),
        ]
    if not lines:
        parts.append(_text(_x(0.5), _y(0.5), "No prediction is left to correct.", 'text-anchor="middle"'))
    return "\n".join([*parts, "</svg>\n"])


def _lines(findings: Findings) -> list[_Line]:
    """The colours suit colour-blind readers, and the dashes tell the lines apart in grey."""
    result, subject = findings.group_unfairness, findings.subject
    lines = []
    for name, side, style in (
        ("Group", result.group, 'stroke="#d55e00" stroke-width="3"'),
        ("Others", result.others, 'stroke="#0072b2" stroke-width="3" stroke-dasharray="9 5"'),
    ):
        if side.uncorrectable_share is not None:
            m = None if side.mean_needed is None else min(1.0, findings.basis.n + side.mean_needed)
            mean = "" if m is None else f"mean m = {score(m)} where correctable; "
            lines.append(_Line(f"{name}: {mean}{percent(side.uncorrectable_share)} uncorrectable", m, style))
    if subject.distance is not None:
        name = subject.id if len(subject.id) <= _ID_LENGTH else subject.id[:_ID_LENGTH] + "…"
        needs = "uncorrectable" if subject.m is None else f"m = {score(subject.m)}"
        style = 'stroke="#222" stroke-width="2" stroke-dasharray="2 4"'
        lines.append(_Line(f"Case {name}: {needs}", subject.m, style))
    return lines


def _axes() -> list[str]:
    parts = []
    for tick in (step / 5 for step in range(6)):
        grid = f'stroke="{"#ddd" if tick else "#666"}"'
        parts += [
            _stroke(_LEFT, _y(tick), _RIGHT, _y(tick), grid),
            _stroke(_x(tick), _TOP, _x(tick), _BOTTOM, grid),
            _text(_LEFT - 10, _y(tick) + 4, f"{tick:.1f}", 'text-anchor="end"'),
            _text(_x(tick), _BOTTOM + 20, f"{tick:.1f}", 'text-anchor="middle"'),
        ]
    return [
        *parts,
        _text(_x(0.5), _BOTTOM + 42, "Information known, n", 'text-anchor="middle"'),
        _text(-_y(0.5), 20, "Correction distance, C", 'text-anchor="middle" transform="rotate(-90)"'),
    ]


def _x(known: float) -> float:
    return _LEFT + known * (_RIGHT - _LEFT)


def _y(distance: float) -> float:
    return _BOTTOM - distance * (_BOTTOM - _TOP)


def _stroke(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {style}/>'


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(printable(text))}</text>'
