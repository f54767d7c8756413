"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def as_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    r"""Text that would be read as a formula gets an apostrophe in front. None is an empty cell.

    >>> as_csv(["name", "gap"], [["=1+1", -0.5], ["-3", None]])
    "name,gap\n'=1+1,-0.5\n-3,\n"
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
