"""An audit as lines for a terminal or a text file."""

import io

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from debate.audit import wording
from debate.audit.results import GroupResult, Results
from debate.phrasing import printable, score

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
        table = Table(box=None, pad_edge=False, header_style="underline")
        for place, name in enumerate(grid.head):
            table.add_column(Text(name), justify="left" if place < grid.words else "right", overflow="fold")
        for row in grid.rows:
            table.add_row(*(Text(printable(cell), _STYLES.get(cell, "")) for cell in row))
        self._console.print(table)
        self.say(grid.caption, "dim")

    def __str__(self) -> str:
        return "".join(line.rstrip() + "\n" for line in self._buffer.getvalue().splitlines())


def as_text(results: Results, *, width: int, colour: bool, notes: bool) -> str:
    page = Page(width, colour)
    page.say(wording.headline(results), _STYLES[results.finding])
    page.say(wording.scope(results))
    page.heading("Findings")
    page.grid(wording.findings_grid(results))
    for table in results.selection:
        page.heading(f"Selection rates by {' and '.join(table.columns)}")
        page.grid(wording.rates_grid(table, results))
    if results.against:
        page.heading(f"Against {results.against.favourable}")
        page.grid(wording.comparison_grid(results.against, results))
    for result in wording.findings_first(results):
        _describe(page, result)
    if notes and results.notes:
        page.heading("Notes and warnings")
        for note in results.notes:
            page.say(note, indent=2)
    page.heading(wording.CAVEAT, "dim")
    return str(page)


def _describe(page: Page, result: GroupResult) -> None:
    page.heading(f"{result.group}: {result.finding}", _STYLES[result.finding])
    page.say(wording.explanation(result), indent=2)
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
