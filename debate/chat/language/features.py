"""Turn a sentence into the named features that the classifier weighs."""

from functools import lru_cache
from itertools import pairwise

from debate.chat.language.clauses import Clause, stem

# Weights beside a word's 1, chosen by cross-validation on the examples.
_CONCEPT = 1.2
_CONCEPT_PAIR = 0.8
_WORD_PAIR = 0.4
_LETTER_RUN = 0.4
_PAIRED_WITHIN = 6


def features(clauses: list[Clause]) -> dict[str, float]:
    found: dict[str, float] = {}
    concepts: list[str] = []
    for clause in clauses:
        stems = []
        for term in clause:
            for word in term.words:
                stems.append("!" * term.is_reversed + stem(word))
                if not term.is_reversed:
                    found |= _letter_runs(word)
            if term.is_concept or term.tag in ("#", "not"):
                concepts.append(term.symbol)
        found |= dict.fromkeys(stems, 1.0)
        found |= {f"{a} {b}": _WORD_PAIR for a, b in pairwise(["^", *stems, "$"])}
        found |= {f"{a} {b}": 1.0 for a, b in pairwise(["^", *(term.symbol for term in clause), "$"])}
    for at, first in enumerate(concepts):
        found[first] = _CONCEPT
        for second in concepts[at + 1 : at + _PAIRED_WITHIN]:
            found["+".join(sorted((first, second)))] = _CONCEPT_PAIR
    return found or {"^ $": 1.0}


@lru_cache(maxsize=8192)
def _letter_runs(word: str) -> dict[str, float]:
    """These still match when a word is too mangled to correct."""
    return {"~" + f"<{word}>"[at : at + 4]: _LETTER_RUN for at in range(len(word) - 1)}
