"""The formats that results are written in, for the command line and every `save`."""

from collections.abc import Collection
from pathlib import Path

from debate.support.errors import InputError, quoted
from debate.support.phrasing import listed

EXTENSIONS = {
    "text": (".txt",),
    "markdown": (".md",),
    "json": (".json",),
    "csv": (".csv",),
    "html": (".html", ".htm"),
    "svg": (".svg",),
    "bag": (".bag",),
}
DEFAULT_WIDTH = 100  # Of text that is not bound for a terminal.


def format_of(path: Path, formats: Collection[str]) -> str:
    """
    >>> format_of(Path("Audit.HTM"), ["text", "html"])
    'html'
    """
    for name in formats:
        if path.suffix.lower() in EXTENSIONS[name]:
            return name
    endings = listed((EXTENSIONS[name][0] for name in formats), "or")
    raise InputError(f"Cannot tell the format of {quoted(path)}. End it in {endings}.")


def rendered(result: object, format: str, **layout: object) -> str:
    """What the result's `to_` method gives. Only text has a layout."""
    return str(getattr(result, f"to_{format}")(**layout if format == "text" else {}))
