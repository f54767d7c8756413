"""Spelling correction against a word list."""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from debate.chat.language.embedding import is_word

_LONGEST = 24


class Speller:
    """Finds the listed word that a typo stands for. Of two equally near, the one listed first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = dict.fromkeys(word for word in words if word.isalpha() and len(word) >= 3)

    def correct(self, typed: str) -> str:
        """The nearest listed word, or `typed` itself when none is near."""
        if typed in self._words or not typed.isalpha() or not 3 <= len(typed) <= _LONGEST or is_word(typed):
            return typed
        unstretched = re.sub(r"(.)\1\1+", r"\1", typed)
        slips = 1 if len(typed) < 9 else 2
        near = process.extract(
            unstretched, list(self._words), scorer=OSA.distance, score_cutoff=slips, limit=20
        )
        return next((word for word, _, _ in near if _is_likely(unstretched, word)), typed)


def _is_likely(typed: str, word: str) -> bool:
    """Most edits to a short word, or to a first letter, make another word; a swap of letters seldom does."""
    return sorted(typed) == sorted(word) or (
        typed[0] == word[0] and len(word) >= 5 + (len(typed) == len(word))
    )
