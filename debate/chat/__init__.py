"""Arguing with an agent. `understand` reads a line of free text as a move, offline."""

from debate.chat.language.understanding import Understanding, understand

__all__ = ["Understanding", "understand"]
