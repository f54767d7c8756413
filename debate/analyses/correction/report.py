"""What a study of correction distance gives back."""

import textwrap
from html import escape

from debate.analyses.correction.findings import Finding, Findings, Kind
from debate.analyses.correction.plot import as_svg
from debate.analyses.correction.wording import CAVEAT, Section, sections
from debate.support.phrasing import printable

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Correction distance</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; overflow-wrap: break-word;
  max-width: 44rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ font-size: 1.15rem; margin: 1.6rem 0 .4rem }}
svg {{ max-width: 100%; height: auto }}
table {{ border-collapse: collapse; display: block; overflow-x: auto }}
th, td {{ padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #ddd }}
@media (max-width: 30rem) {{ th, td {{ padding: .2rem .3rem; font-size: .72rem; white-space: nowrap }} }}
</style>
</head>
<body>
<main>
{}
</main>
</body>
</html>
"""


class Correction:
    """One person's correction distance, and how the group's compare with the others'."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def subject(self) -> str:
        return self._findings.subject.id

    @property
    def distance(self) -> float | None:
        """The subject's C. None if there is nothing to correct, or their true outcome is unknown."""
        return self._findings.subject.distance

    @property
    def needed(self) -> float | None:
        """The subject's m − n. None unless some features correct the prediction."""
        return self._findings.subject.needed

    @property
    def features(self) -> tuple[str, ...]:
        """The lightest set of further features that corrects the subject's prediction."""
        return self._findings.subject.features

    @property
    def group_unfairness(self) -> Finding:
        return self._findings.group_unfairness.finding

    @property
    def individual_unfairness(self) -> Finding:
        return self._findings.individual_unfairness.finding

    @property
    def skew(self) -> Finding | None:
        """None without the true outcome."""
        return self._findings.skew.finding if self._findings.skew else None

    @property
    def kind(self) -> Kind | None:
        """The kind of bias against the group, if either is shown."""
        return self._findings.kind

    def to_text(self, *, width: int = 100) -> str:
        blocks = [_as_lines(section, width) for section in sections(self._findings)]
        return "\n\n".join("\n".join(lines) for lines in (*blocks, textwrap.wrap(CAVEAT, width))) + "\n"

    def to_json(self) -> str:
        return self._findings.model_dump_json(indent=1) + "\n"

    def to_svg(self) -> str:
        return as_svg(self._findings)

    def to_html(self) -> str:
        return _PAGE.format(self._repr_html_())

    def _repr_html_(self) -> str:
        first, *rest = sections(self._findings)
        parts = [_as_html(first, "h1"), self.to_svg(), *(_as_html(section, "h2") for section in rest)]
        return "\n".join([*parts, _element("p", CAVEAT)])

    def __str__(self) -> str:
        return self.to_text()


def _as_lines(section: Section, width: int) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*section.table, strict=True)]
    rows = [
        "  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in section.table
    ]
    text = printable(" ".join(section.sentences))
    return [
        *textwrap.wrap(printable(section.heading), width),
        *rows,
        *textwrap.wrap(text, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False),
    ]


def _as_html(section: Section, level: str) -> str:
    rows = [
        f"<tr>{''.join(_element('td' if place else 'th', cell) for cell in row)}</tr>"
        for place, row in enumerate(section.table)
    ]
    table = ["<table>", *rows, "</table>"] if rows else []
    return "\n".join([_element(level, section.heading), *table, _element("p", " ".join(section.sentences))])


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(printable(text))}</{tag}>"
