"""Commands as they must be typed."""

import csv
import io
import re
import shlex
import sys
from collections.abc import Iterable

_BARE_ON_WINDOWS = re.compile(r"[\w./:\\+=-]+")


def shell_line(words: Iterable[str], *, windows: bool | None = None) -> str:
    r"""For a POSIX shell or, on Windows, for both cmd and PowerShell, which share only double quotes.

    >>> print(shell_line(["debate", "run", r"C:\my data\a.csv", "--group", "age>=40"], windows=True))
    debate run "C:\my data\a.csv" --group "age>=40"
    """
    on_windows = sys.platform == "win32" if windows is None else windows
    return " ".join(map(_for_windows if on_windows else shlex.quote, words))


def shell_quoted(word: str) -> str:
    """In quotes even if it needs none, so that it stands out in a sentence."""
    typed = shell_line([word])
    return typed if typed != word else f'"{word}"' if sys.platform == "win32" else f"'{word}'"


def _for_windows(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    if re.search(r"[$`“”„]|%.*%", word):
        # Double quotes would expand these, and cmd has no other kind. This is PowerShell's.
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'


def comma_separated(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()
