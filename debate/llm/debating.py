"""Asking an LLM which move to make. It reads the moves in words, and may preface its choice."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from debate.llm.answers import question, read_answer, unfenced
from debate.llm.client import ask_once
from debate.llm.guard import Guard
from debate.llm.server import Server

_INSTRUCTIONS = (
    "You argue in a debate about whether a classifier treats people like one person worse for belonging to a "
    "group. The proponent wants the score for bias high, and the opponent wants it low. Pick one of the "
    'numbered moves. As "remark", give a few everyday words to say first, such as "Look at the figures.", '
    "with no fact, number, group, outcome, opinion, negation or verdict in them."
)


class Choice(NamedTuple):
    place: int | None  # None if the reply names none of the moves.
    remark: str  # Empty unless the polish guard allows it.
    cut_short: bool


def choose_move(server: Server, persona: str, position: str, moves: Sequence[str]) -> Choice:
    """Raises ServerFault."""
    numbers = [str(number) for number in range(1, len(moves) + 1)]
    menu = "\n".join(f"{number}. {move}" for number, move in zip(numbers, moves, strict=True))
    instructions = (
        f"{_INSTRUCTIONS} Your character: {json.dumps(persona, ensure_ascii=False)}"
        if persona
        else _INSTRUCTIONS
    )
    reply = ask_once(
        server,
        question(f"{position}\n\nYour moves:\n{menu}", numbers, instructions=instructions, also="remark"),
    )
    number = read_answer(reply.text, numbers)
    return Choice(numbers.index(number) if number else None, _remark(reply.text or ""), reply.cut_short)


def _remark(reply: str) -> str:
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        remark: str = json.loads(unfenced(reply))["remark"].strip()
        if remark and Guard([]).objection("", remark) is None:
            return remark if remark.endswith((".", "!", "?", ":")) else f"{remark}."
    return ""
