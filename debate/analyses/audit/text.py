"""An audit as lines for a terminal or a text file."""

import io
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from debate.analyses.audit import wording
from debate.analyses.audit.results import GroupResult, Results
from debate.support.phrasing import listed, printable, score

_STYLES = {"biased": "bold red", "not-shown": "bold", "inconclusive": "bold yellow"}


class Page:
    """Users' words reach the terminal only as Text, so none is read as markup."""

    def __init__(self, width: int, colour: bool) -> None:
        self._buffer = io.StringIO()
        self._console = Console(
            file=self._buffer,
            width=width,
            height=25,
            force_terminal=colour,
            force_jupyter=False,
            color_system="standard" if colour else None,
        )

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        self._console.print(Padding(Text(printable(text), style), (0, 0, 0, indent), expand=False))

    def heading(self, text: str, style: str = "bold") -> None:
        self._buffer.write("\n")
        self.say(text, style)

    def command(self, text: str, indent: int) -> None:
        """Never wrapped, so that it can be pasted."""
        self._buffer.write(f"{' ' * indent}{printable(text)}\n")

    def grid(self, grid: wording.Grid) -> None:
        """To fit, headings go on two lines; failing that, each row's name goes above its figures."""
        rows = [[printable(cell) for cell in row] for row in grid.rows]
        heads: list[Sequence[str]] = [grid.head]
        if _is_wider([*heads, *rows], self._console.width):
            heads = list(zip(*(name.rpartition(" ")[::2] for name in grid.head), strict=True))
        names_above = _is_wider([*heads, *rows], self._console.width)
        widths = _widths([*heads, *rows])
        for line, row in enumerate([*heads, *rows]):
            is_head = line < len(heads)
            cells = [Text(cell, "underline" if is_head else _STYLES.get(cell, "")) for cell in row]
            for place, (cell, width) in enumerate(zip(cells, widths, strict=True)):
                padding = Text(" " * (width - cell.cell_len))
                cells[place] = Text.assemble(*((cell, padding) if place < grid.words else (padding, cell)))
            if names_above:
                cells[0] = Text()
                if row[0] and not is_head:
                    self.say(row[0])
            self._console.print(Text("  ").join(cells), soft_wrap=True)
        self.say(grid.caption, "dim")

    def __str__(self) -> str:
        return "".join(line.rstrip() + "\n" for line in self._buffer.getvalue().splitlines())


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def _is_wider(rows: Sequence[Sequence[str]], room: int) -> bool:
    return sum(width + 2 for width in _widths(rows)) - 2 > room


def as_text(results: Results, *, width: int, colour: bool, notes: bool) -> str:
    page = Page(width, colour)
    for place, (sentence, groups) in enumerate(wording.headlines(results)):
        page.say(sentence, _STYLES["inconclusive" if place else results.finding])
        for group in groups:
            page.say(group, indent=2)
    page.say(wording.scope(results))
    page.heading("Findings")
    page.grid(wording.findings_grid(results))
    for table in results.selection:
        page.heading(f"Selection rates by {listed(table.columns)}")
        page.grid(wording.rates_grid(table, results))
    page.say(wording.rates_legend(results), "dim")
    if results.against:
        page.heading(f"Against {results.against.favourable}")
        page.grid(wording.comparison_grid(results.against, results))
    for section in wording.sections(results):
        _describe(page, section)
    if notes and results.notes:
        page.heading("Notes and warnings")
        for note in results.notes:
            page.say(note, indent=2)
    page.heading(wording.CAVEAT, "dim")
    return str(page)


def _describe(page: Page, section: list[GroupResult]) -> None:
    result = section[0]
    page.heading(f"{wording.title(section)}: {result.finding}", _STYLES[result.finding])
    page.say(wording.explanation(result), indent=2)
    if len(section) > 1:
        for each in section:
            page.say(each.group, indent=4)
    if result.where:
        page.say("Where the bias sits", "bold", indent=2)
    elif result.finding == "biased" and result.biased:
        page.say(wording.NO_RULE, indent=2)
    for spot in result.where:
        page.say(spot.rule, indent=4)
        page.say(wording.hotspot_figures(spot), "dim", indent=6)
    if result.strongest:
        page.say(f"Strongest case{'s' * (len(result.strongest) > 1)}", "bold", indent=2)
    for case in result.strongest:
        page.say(f"{case.subject}, strength {score(case.strength)}: {wording.traits(case)}", indent=4)
        page.command(case.command, indent=6)
