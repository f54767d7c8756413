"""How long work reports its progress without knowing who is watching."""

from collections.abc import Callable
from typing import TypeAlias

# Called with what is being done, how much of it is finished, and how much there is.
Progress: TypeAlias = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """The default: report to no one."""
