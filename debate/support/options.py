"""Messages name an option by its flag. Anywhere but on the command line, it becomes the keyword."""

import csv
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from debate.support.shell import shell_quoted

_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)"""
_BARE_VALUE = r"(?:[A-Z]{2}|A,B|[a-z-]*\d|\w+=|utf-|(?:dmy|mdy|careful|paper)\b)\S*?(?=[.,;:)]?(?:\s|$))"
_LISTS = ("ignore", "features", "category", "number")
_AFTER_A_LIST = "|".join(f"(?<=--{flag} )" for flag in (*_LISTS, "id", "count", "sample-weight"))
_COLUMNS = rf"(?:{_AFTER_A_LIST})[^\s'\"]+(?=\.(?:\s|$))"  # Bare names, known by ending their sentence.
_VALUE = f"{_QUOTED}|{_COLUMNS}|{_BARE_VALUE}"
# Users' quoted text and whole commands in backticks are matched only to be passed over.
_OPTION = re.compile(rf"{_QUOTED}|`[^`]*`|(?<![^\s(])--([a-z][a-z-]*)(?: ({_VALUE}))?")

_on_command_line = False


@contextmanager
def command_line() -> Iterator[None]:
    global _on_command_line
    before, _on_command_line = _on_command_line, True
    try:
        yield
    finally:
        _on_command_line = before


def for_caller(message: str) -> str:
    """
    >>> for_caller("Give --header-row 3 or --group COLUMN=VALUE, or leave '--x' out with --ignore.")
    "Give header_row=3 or group='COLUMN=VALUE', or leave '--x' out with ignore=."
    >>> for_caller("Try --k 50,200 (or check --llm-url).")
    "Try k=[50, 200] (or check llm['url'])."
    >>> for_caller("Give --count n. Or --ignore 'debt ratio,rate'.")
    "Give count='n'. Or ignore=['debt ratio', 'rate']."
    """
    if _on_command_line:
        return _OPTION.sub(_for_windows, message) if sys.platform == "win32" else message
    return _OPTION.sub(_keyword, message)


def _for_windows(found: re.Match[str]) -> str:
    """Messages quote a value with single quotes, which cmd takes as part of it."""
    value = found[2] or ""
    return f"--{found[1]} {shell_quoted(value[1:-1])}" if value.startswith("'") else found[0]


def _keyword(found: re.Match[str]) -> str:
    if found[1] is None:
        return found[0]
    name, value = found[1].replace("-", "_"), found[2] or ""
    if name.startswith("llm_"):
        return f"llm[{name.removeprefix('llm_')!r}] {value}".rstrip()
    if name in _LISTS and "," in value and (names := next(csv.reader([value.strip("'")])))[1:]:
        return f"{name}={names}"
    return f"{name}={_literal(value)}"


def _literal(value: str) -> str:
    if re.fullmatch(rf"{_QUOTED}|[\d.]*", value):
        return value
    if "," in value and "=" not in value:
        return f"[{', '.join(map(_literal, value.split(',')))}]"
    return repr(value)
