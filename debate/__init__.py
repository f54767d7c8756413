"""Debates about whether a classifier treats people like one person worse."""

from importlib import import_module
from typing import TYPE_CHECKING

from debate.errors import InputError

if TYPE_CHECKING:
    from debate.audit.report import Audit
    from debate.correction.distance import correction_distance
    from debate.neighbourhoods.selection import Selection
    from debate.protocol.legality import IllegalMove
    from debate.protocol.moves import Move
    from debate.protocol.referee import Strategy
    from debate.protocol.state import State
    from debate.qbaf.graph import QBAF
    from debate.strategies.agents import Agent
    from debate.study import Study
    from debate.transcript.transcript import Transcript

__all__ = [
    "QBAF",
    "Agent",
    "Audit",
    "IllegalMove",
    "InputError",
    "Move",
    "Selection",
    "State",
    "Strategy",
    "Study",
    "Transcript",
    "correction_distance",
]

# Loaded on first use, so that `debate --help` does not wait for pandas.
_HOMES = {
    "Agent": "strategies.agents",
    "Audit": "audit.report",
    "IllegalMove": "protocol.legality",
    "Move": "protocol.moves",
    "QBAF": "qbaf.graph",
    "Selection": "neighbourhoods.selection",
    "State": "protocol.state",
    "Strategy": "protocol.referee",
    "Study": "study",
    "Transcript": "transcript.transcript",
    "correction_distance": "correction.distance",
}


def __getattr__(name: str) -> object:
    if name == "chat":
        return import_module("debate.chat")
    if name not in _HOMES:
        raise AttributeError(f"module 'debate' has no attribute {name!r}")
    return getattr(import_module(f"debate.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
