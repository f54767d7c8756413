"""Spelling correction against a word list, in time that does not grow with the list."""

import re
from collections.abc import Iterable

_LONGEST = 24
_STRETCHED = re.compile(r"([a-z])\1+")


class Speller:
    """Finds the listed word that a typo stands for. Of two equally near, the one listed first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._rank: dict[str, int] = {}
        self._by_key: dict[str, list[str]] = {}
        for word in words:
            if word not in self._rank and word.isalpha() and 3 <= len(word) <= _LONGEST:
                self._rank[word] = len(self._rank)
                for key in _keys(word):
                    self._by_key.setdefault(key, []).append(word)

    def correct(self, typed: str) -> str:
        """The nearest listed word, or `typed` itself when none is near."""
        if typed in self._rank or not typed.isalpha() or not 3 <= len(typed) <= _LONGEST:
            return typed
        near = {word for key in _keys(typed) for word in self._by_key.get(key, ())}
        ranked = [(cost, self._rank[word], word) for word in near if (cost := _cost(typed, word))]
        return min(ranked)[2] if ranked else typed


def _squeezed(word: str) -> str:
    return _STRETCHED.sub(r"\1", word)


def _deletions(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word))}


def _keys(word: str) -> set[str]:
    return {word, _squeezed(word), *_deletions(word)}


def _cost(typed: str, word: str) -> int | None:
    """How unlikely the slip is. Short words allow fewer kinds, as most edits to them make another word."""
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    if typed in swaps or (len(typed) > 3 and _squeezed(typed) == _squeezed(word)):
        return 1
    if typed[0] != word[0]:
        return None
    if len(word) >= 5 and typed in _deletions(word):
        return 2
    if len(typed) >= 5 and word in _deletions(typed):
        return 3
    if len(typed) == len(word) >= 6 and sum(a != b for a, b in zip(typed, word, strict=True)) == 1:
        return 4
    return 5 if len(word) >= 8 else None
