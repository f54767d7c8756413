"""Rows of text as a table. The first row is the header."""

from collections.abc import Sequence

from rich.cells import cell_len

from debate.support.phrasing import printable


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """
    >>> aligned([["name", "n"], ["a", "10"]])
    ['name  n', 'a     10']
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]
