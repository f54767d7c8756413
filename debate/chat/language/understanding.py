"""Work out which move a line of free text asks for, offline."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from debate.chat.intents import CHALLENGES, ENDINGS
from debate.chat.language.clauses import Clause, clauses
from debate.chat.language.corpus import OFF_TOPIC, examples
from debate.chat.language.features import features
from debate.chat.language.meaning import is_general
from debate.chat.language.patterns import is_named, ruled_out
from debate.chat.language.tokens import plain
from debate.chat.language.vocabulary import Vocabulary
from debate.support import limits

# The score that the best intent needs, and its lead over the next. Ending a debate by mistake costs most.
_NEEDED = (-0.5, 0.15)
_NEEDED_TO_OBJECT = (-0.35, 0.2)  # An objection is spoken in the user's name.
_NEEDED_TO_END = (-0.2, 0.4)
_NEEDED_TO_END_UNNAMED = (0.3, 0.8)
# The most that words foreign to every intent add to the score for being off topic.
_STRANGENESS = 0.8
# A line with a strange word and none of these concepts is off topic, unless it is typical of an intent.
_ON_TOPIC = (
    "GROUP PROTECTED SUBJECT GOOD BAD BIAS DATA COLUMN GAP VERDICT MODEL SAMPLE PROXY EVIDENCE STATISTICS "
    "CHANCE RIG"
)
_TYPICAL = 0.1
_SHORT = 4
# Intents that are answered alike when a line could be either, so that neither need lead the other.
_AKIN = ({"about_feature", "challenge_comparability"}, {"show_score", "recap"}, {"small_talk", OFF_TOPIC})


@dataclass(frozen=True)
class Understanding:
    """`intent` is None when unsure or off topic. `suggestions` holds the three likeliest, best first."""

    intent: str | None
    suggestions: tuple[str, ...]
    # Above 0, the line is typical of the likeliest intent.
    score: float = field(default=0.0, repr=False, compare=False)
    is_off_topic: bool = field(default=False, repr=False, compare=False)


def understand(text: str, vocabulary: Vocabulary | None = None) -> Understanding:
    """The move that `text` asks for. A table's vocabulary helps with words peculiar to that table.

    >>> understand("couldnt that just be a coincidnce").intent
    'challenge_chance'
    """
    text = text[: limits.CHAT_LINE_CHARACTERS]
    return _reader().read(text if vocabulary is None else _with_stand_ins(text, vocabulary))


class Reader:
    """Understands sentences by the labelled examples that it is given."""

    def __init__(self, labelled: Iterable[tuple[str, str]]) -> None:
        from sklearn.feature_extraction import FeatureHasher
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        read = [(label, clauses(text)) for label, text in labelled]
        self._classifier = make_pipeline(
            FeatureHasher(2**17, alternate_sign=False),
            TfidfTransformer(),
            LinearSVC(C=2, dual=True, tol=0.1, random_state=0),
        ).fit((features(sentence) for _, sentence in read), [label for label, _ in read])
        on_topic = (clause for label, sentence in read if label != OFF_TOPIC for clause in sentence)
        self._familiar = {term.tag for clause in on_topic for term in clause} - {"ELSEWHERE"}

    def read(self, text: str) -> Understanding:
        sentence = clauses(text)
        if not sentence:
            # Nothing is left of "hey" or "hmm" once the fillers are dropped.
            intent = "small_talk" if re.search("[a-zA-Z]", text) else "help" if "?" in text else None
            return Understanding(intent, (intent or "help", "why", "show_score"), is_off_topic=not intent)
        scores = self._scores(sentence)
        ranked = sorted(scores, key=lambda label: -scores[label])
        best = ranked[0]
        rival = next(label for label in ranked[1:] if {best, label} not in _AKIN)
        score, lead = _NEEDED_TO_OBJECT if best in CHALLENGES else _NEEDED
        if best in ENDINGS:
            score, lead = _NEEDED_TO_END if is_named(best, sentence) else _NEEDED_TO_END_UNNAMED
        sure = best != OFF_TOPIC and scores[best] >= max(score, scores[rival] + lead)
        ranked.remove(OFF_TOPIC)
        return Understanding(best if sure else None, tuple(ranked[:3]), scores[ranked[0]], best == OFF_TOPIC)

    def _scores(self, sentence: list[Clause]) -> dict[str, float]:
        found = self._classifier.decision_function([features(sentence)])[0]
        scores = dict(zip(self._classifier.classes_.tolist(), found.tolist(), strict=True))
        terms = [term for clause in sentence for term in clause]
        strange = sum(term.tag not in self._familiar for term in terms)
        scores[OFF_TOPIC] += _STRANGENESS * strange / (strange + sum(term.is_concept for term in terms) or 1)
        if strange and not any(term.tag in _ON_TOPIC.split() for term in terms):
            scores[OFF_TOPIC] = max(scores[OFF_TOPIC], _TYPICAL)
        return scores | dict.fromkeys(ruled_out(sentence), float("-inf"))


@cache
def _reader() -> Reader:
    return Reader(examples())


def _with_stand_ins(text: str, vocabulary: Vocabulary) -> str:
    """Each name peculiar to the table gives way to a word of the same kind that the examples use."""
    text = plain(text)
    # In a long line, some word is bound to be a little like a column.
    for span, meant in list(vocabulary.names_in(text, loosely=len(text.split()) <= _SHORT)):
        if meant and not (len(span) == 1 and (is_general(span[0].text) or span[0].is_number)):
            column, value = meant[0]
            kinds = ("race", "women") if column in vocabulary.protected else ("income", "felonies")
            typed = r"[\W_]*".join(re.escape(token.typed) for token in span)
            text = re.sub(rf"(?<![^\W_]){typed}(?![^\W_])", kinds[value is not None], text, count=1)
    return text
