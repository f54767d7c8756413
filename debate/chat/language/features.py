"""Turn a sentence into the named features that the classifier weighs."""

from functools import lru_cache
from itertools import pairwise

from debate.chat.language.clauses import Clause, stem

# Weights beside a word's 1, chosen by cross-validation on the examples.
_CONCEPT, _CONCEPT_PAIR = 0.9, 0.6
_WORD_PAIR, _TERM_PAIR, _TERMS_APART = 0.5, 0.7, 0.5
_LETTER_RUN = 0.4
_PAIRED_WITHIN = 6
# Which column or group is named says nothing about what is asked, and differs from table to table.
_NAMES = {"FEATURE", "GROUP", "CATEGORY"}


def features(clauses: list[Clause]) -> dict[str, float]:
    found: dict[str, float] = {}
    for clause in clauses:
        stems = []
        for term in clause:
            for word in (term.tag,) if term.tag in _NAMES else term.words:
                stems.append("!" * term.is_reversed + stem(word))
                if not term.is_reversed and term.tag not in _NAMES:
                    found |= _letter_runs(word)
        symbols = ["^", *(term.symbol for term in clause), "$"]
        found |= dict.fromkeys(stems, 1.0)
        found |= {f"{a} {b}": _WORD_PAIR for a, b in pairwise(["^", *stems, "$"])}
        found |= {f"{a} {b}": _TERM_PAIR for a, b in pairwise(symbols)}
        for at, first in enumerate(symbols[1:], 1):
            found |= {
                f"{first}>{second}": _TERMS_APART for second in symbols[at + 1 : at + _PAIRED_WITHIN - 1]
            }
    concepts = [t.symbol for clause in clauses for t in clause if t.is_concept or t.tag in ("#", "not")]
    for at, first in enumerate(concepts):
        found[first] = _CONCEPT
        for second in concepts[at + 1 : at + _PAIRED_WITHIN]:
            found["+".join(sorted((first, second)))] = _CONCEPT_PAIR
    return found or {"^ $": 1.0}


@lru_cache(maxsize=8192)
def _letter_runs(word: str) -> dict[str, float]:
    """These still match when a word is too mangled to correct."""
    return {"~" + f"<{word}>"[at : at + 4]: _LETTER_RUN for at in range(len(word) - 1)}
